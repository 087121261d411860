// Reads the few files that say where a repository is and what is checked out. Starting git for this would cost a
// hook more than its search does.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { statOrNothing } from '../../core/citations/stamp.js';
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
  const pointer = stats.isDirectory() ? '.git' : readTextIfAny(dotGit)!.replace(/^gitdir:/, '');
  const gitDir = resolve(root, pointer.trim());
  if (!existsSync(join(gitDir, 'HEAD'))) return undefined;
  const commonDir = resolve(gitDir, readTextIfAny(join(gitDir, 'commondir'))?.trim() ?? '.');
  return { root, gitDir, commonDir: realpathSync.native(commonDir) };
}

/** The nearest repository at or above a folder, but below `ceiling`. */
export function findRepository(folder: string, ceiling?: string): Repository | undefined {
  if (folder === ceiling) return undefined;
  return repositoryAt(folder) ?? (dirname(folder) === folder ? undefined : findRepository(dirname(folder), ceiling));
}

/** The file of a ref or of its log. For the branch `fix`, that path is a folder once there is a branch `fix/login`. */
export const readRefFile = (file: string): string => (statOrNothing(file)?.isFile() && readTextIfAny(file)) || '';

/** In this format, refs and their logs are not files, and only git can read them. */
export const usesReftable = ({ commonDir }: Repository): boolean => existsSync(join(commonDir, 'reftable'));

function readRef({ commonDir }: Repository, ref: string): string | undefined {
  const loose = readRefFile(join(commonDir, ref));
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
  const commit = branch ? readRef(repository, `refs/heads/${branch}`) : head;
  // The reftable format keeps only a placeholder in HEAD, and a branch may be another's alias.
  if (branch === '.invalid' || commit?.startsWith('ref:')) return askGit(repository);
  return branch ? { branch, commit } : { commit };
}
