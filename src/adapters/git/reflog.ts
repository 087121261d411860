// What a worktree's own log says was committed in it, which sets those commits apart from ones that were pulled.
import { join } from 'node:path';
import { readTextIfAny } from '../../core/disk.js';
import { readCheckout, type Repository } from './layout.js';

export interface LogEntry {
  from: string;
  to: string;
  /** Seconds since the epoch. */
  time: number;
  message: string;
}

export function readReflog(file: string): LogEntry[] {
  const lines = (readTextIfAny(file) ?? '').matchAll(/^(\w+) (\w+) [^\t\n]*> (\d+) \S+\t(.*)$/gm);
  return [...lines].map(([, from = '', to = '', time, message = '']) => ({ from, to, time: Number(time), message }));
}

/** A moment in a worktree's life. Git's clock counts whole seconds, which is too coarse to order two quick commands. */
export interface Moment {
  head?: string;
  lastMove?: Omit<LogEntry, 'message'>;
}

const AUTHORS_A_COMMIT = /^(?:commit|cherry-pick|revert|am)\b|^(?:merge|pull)[^:]*: Merge made/;
/** Not a merge or a cherry-pick, whose message comes from elsewhere. */
export const HAS_OWN_MESSAGE = /^(?:commit(?: \((?:amend|initial)\))?|revert):/;

const headLog = ({ gitDir }: Repository): LogEntry[] => readReflog(join(gitDir, 'logs', 'HEAD'));

export async function presentMoment(repository: Repository): Promise<Moment> {
  const last = headLog(repository).at(-1);
  const lastMove = last && { from: last.from, to: last.to, time: last.time };
  return { head: (await readCheckout(repository)).commit, lastMove };
}

/** The commits that were written in this worktree since then. With logs turned off, only the newest is known. */
export async function commitsSince(
  repository: Repository,
  { head, lastMove }: Moment,
  action = AUTHORS_A_COMMIT,
): Promise<string[]> {
  const entries = headLog(repository);
  if (!entries.length) {
    const { commit } = await readCheckout(repository);
    return commit && commit !== head ? [commit] : [];
  }
  const { from, to, time = 0 } = lastMove ?? {};
  const at = entries.findLastIndex((entry) => entry.from === from && entry.to === to && entry.time === time);
  const later = at < 0 ? entries.filter((entry) => entry.time > time) : entries.slice(at + 1);
  return later.filter(({ message }) => action.test(message)).map((entry) => entry.to);
}

/** Each commit that was written or rewritten in this worktree, with the branch that it was on. */
export function commitsMadeHere(repository: Repository, currentBranch?: string): Map<string, string | undefined> {
  const made = new Map<string, string | undefined>();
  let branch = currentBranch;
  for (const { to, message } of headLog(repository).reverse()) {
    const left = /^checkout: moving from (\S+) to /.exec(message)?.[1];
    if (left) branch = /^[0-9a-f]{40,}$/.test(left) ? undefined : left;
    else if (AUTHORS_A_COMMIT.test(message) || /\((?:pick|reword|edit|squash|fixup|continue)\):/.test(message))
      made.set(to, branch);
  }
  return made;
}
