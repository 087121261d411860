import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../adapters/git/layout.js';
import { errorFields } from '../../adapters/log.js';
import { isFollowed, lastHead } from '../../core/history/cursor.js';
import { whenFree } from '../../core/store/connection.js';
import type { Store } from '../../core/store/store.js';
import type { Workspace } from '../workspace/workspace.js';

/** So many are taken in while the caller waits. A job takes the rest. */
const AT_ONCE = 100;

/** Half-way through a rebase, the commits are not yet in their final form. */
const isRebasing = ({ gitDir }: Repository): boolean =>
  ['rebase-merge', 'rebase-apply'].some((name) => existsSync(join(gitDir, name)));

/** Long enough for another process's save, or for the capture that a commit has just started. */
const LOCK_WAIT_MS = 250;

/** Fails if the store stays locked. A write would wait much longer than a read should. */
function requireUnlocked({ connection, patience }: Store): void {
  whenFree(Math.min(patience, LOCK_WAIT_MS), () => connection.exec('BEGIN IMMEDIATE; ROLLBACK'));
}

export async function isBehind(workspace: Workspace): Promise<boolean> {
  const repository = workspace.project?.repository;
  const store = repository && workspace.settings.enabled && (await workspace.existingStore('repo'));
  if (!store || !isFollowed(store)) return false;
  const { commit } = await workspace.checkout();
  return commit !== undefined && commit !== lastHead(store, repository.gitDir) && !isRebasing(repository);
}

/**
 * Takes in the commits that have arrived in a project whose history is followed. With nothing new it starts no
 * process. It never fails the read that it precedes: the fault is logged, and the next read tries again.
 */
export async function catchUp(workspace: Workspace): Promise<void> {
  try {
    if (!(await isBehind(workspace))) return;
    requireUnlocked(await workspace.storeFor('repo'));
    const { takeIn } = await import('./take-in.js');
    const { waiting } = await takeIn(workspace, { wanted: 'new', most: AT_ONCE });
    if (waiting) await (await import('../jobs/enqueue.js')).enqueueJob(workspace, { kind: 'capture' });
  } catch (error) {
    workspace.log('warn', 'catch up', errorFields(error));
  }
}

/** The job that takes in a long run of new commits. */
export async function finishCatchingUp(workspace: Workspace): Promise<void> {
  if (await isBehind(workspace))
    await (await import('./take-in.js')).takeIn(workspace, { wanted: 'new', network: true });
}
