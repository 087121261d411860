import type { Anchor } from '../../core/citations/anchor.js';
import { membershipOf } from '../../core/sharing/membership.js';
import { correctsShared, markShared } from '../../core/sharing/shared.js';
import type { Workspace } from '../workspace/workspace.js';
import { syncSoon } from './schedule.js';

/**
 * A correction cites by itself what its text names and what the old memory cited. A teammate chose the latter, and it
 * may be a file such as `.env`, whose lines here are nobody else's business.
 */
async function quotesOnlyCommittedCode(workspace: Workspace, citations: readonly Anchor[]): Promise<boolean> {
  if (!citations.length) return true;
  const tree = (await import('../standing/tree.js')).openTree(workspace);
  for (const { commit, path, code = '' } of citations) {
    const committed = commit && (await tree.textAt(commit, path));
    if (!committed || !committed.text.includes(code)) return false;
  }
  return true;
}

/** Shares a new memory if it is a person's correction of a shared one. Any other correction of one is a proposal. */
export async function offerCorrection(workspace: Workspace, id: string): Promise<'shared' | 'proposed' | undefined> {
  const { store, memory } = await workspace.find(id);
  const membership = membershipOf(store);
  if (!membership || !correctsShared(store, memory)) return undefined;
  if (workspace.caller.author !== 'user' || !(await quotesOnlyCommittedCode(workspace, memory.citations)))
    return 'proposed';
  store.write(() => markShared(store, membership.me, memory));
  await syncSoon(workspace, store);
  return 'shared';
}
