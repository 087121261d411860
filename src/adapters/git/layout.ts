// Reads the few files that say where a repository is and what is checked out. Starting git for this would cost a
// hook more than its search does.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readTextIfAny } from '../../core/disk.js';

export interface Repository {
  /** The top of this worktree. */
  root: string;
  /** Private to this worktree. */
  gitDir: string;
  /** Shared by all worktrees. */
  commonDir: string;
}

export interface Checkout {
  /** Absent when HEAD is detached. */
  branch?: string;
  /** Absent before the first commit. */
  commit?: string;
}

function repositoryAt(root: string): Repository | undefined {
  const dotGit = join(root, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const gitDir = stats.isDirectory()
    ? dotGit
    : resolve(
        root,
        readTextIfAny(dotGit)!
          .replace(/^gitdir:/, '')
          .trim(),
      );
  if (!existsSync(join(gitDir, 'HEAD'))) return undefined;
  const commonDir = resolve(gitDir, readTextIfAny(join(gitDir, 'commondir'))?.trim() ?? '.');
  return { root, gitDir, commonDir: realpathSync.native(commonDir) };
}

/** The nearest repository at or above a folder, but below `ceiling`. */
export function findRepository(folder: string, ceiling?: string): Repository | undefined {
  if (folder === ceiling) return undefined;
  return repositoryAt(folder) ?? (dirname(folder) === folder ? undefined : findRepository(dirname(folder), ceiling));
}

function readRef({ commonDir }: Repository, ref: string): string | undefined {
  const loose = readTextIfAny(join(commonDir, ref));
  if (loose) return loose.trim();
  const packed = readTextIfAny(join(commonDir, 'packed-refs')) ?? '';
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

async function askGit({ root }: Repository): Promise<Checkout> {
  const { tryGit } = await import('./run.js');
  const answer = async (...args: string[]) => (await tryGit(root, args)).stdout.trim() || undefined;
  const [branch, commit] = await Promise.all([
    answer('branch', '--show-current'),
    answer('rev-parse', '--quiet', '--verify', 'HEAD'),
  ]);
  return { branch, commit };
}

export async function readCheckout(repository: Repository): Promise<Checkout> {
  const head = readTextIfAny(join(repository.gitDir, 'HEAD'))?.trim();
  const branch = head && /^ref: refs\/heads\/(.+)$/.exec(head)?.[1];
  if (!branch) return { commit: head };
  // The reftable format keeps only this placeholder in HEAD.
  if (branch === '.invalid') return askGit(repository);
  return { branch, commit: readRef(repository, `refs/heads/${branch}`) };
}
