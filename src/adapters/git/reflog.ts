// What a worktree's own log says was committed in it, which sets those commits apart from ones that were pulled.
import { join } from 'node:path';
import { readCheckout, readRefFile, type Repository, usesReftable } from './layout.js';
import { gitInPlaceOfFile, PLAIN_LOG } from './run.js';

export interface LogEntry {
  from: string;
  to: string;
  /** Seconds since the epoch. */
  time: number;
  message: string;
}

export function parseReflog(text: string): LogEntry[] {
  const lines = text.matchAll(/(?<![^\n])(\w+) (\w+) [^\t\n]*> (\d+) \S+\t([^\n]*)/g);
  return [...lines].map(([, from = '', to = '', time, message = '']) => ({ from, to, time: Number(time), message }));
}

/** Git does not print where a move started, which is where the one before it ended. */
function askForReflog({ root }: Repository, ref: string): LogEntry[] {
  const args = ['log', ...PLAIN_LOG, '--walk-reflogs', '--date=unix', '--format=%H %gd %gs', ref, '--'];
  const moves = [...gitInPlaceOfFile(root, args).matchAll(/(?<![^\n])(\w+) \S*@\{(\d+)\} ([^\n]*)/g)].reverse();
  return moves.map(([, to = '', time, message = ''], at) => ({
    from: moves[at - 1]?.[1] ?? '',
    to,
    time: Number(time),
    message,
  }));
}

function logFileOf({ gitDir, commonDir }: Repository, ref: string): string {
  if (ref.startsWith('refs/')) return join(commonDir, 'logs', ref);
  const worktree = ref === 'HEAD' ? gitDir : join(commonDir, ref.replace(/^main-worktree\//, ''), '..');
  return join(worktree, 'logs', 'HEAD');
}

/** Oldest first. `ref` is `HEAD`, `main-worktree/HEAD`, `worktrees/<name>/HEAD` or `refs/…`. */
export const readReflog = (repository: Repository, ref: string): LogEntry[] =>
  usesReftable(repository) ? askForReflog(repository, ref) : parseReflog(readRefFile(logFileOf(repository, ref)));

/** What a move of HEAD from one branch or commit to another says. */
export const CHECKOUT = /^checkout: moving from (\S+) to (\S+)$/;
export const MAKES_A_COMMIT = /^(?:commit|cherry-pick|revert|am)\b/;

/** A moment in a worktree's life. Git's clock counts whole seconds, which is too coarse to order two quick commands. */
export interface Moment {
  head?: string;
  lastMove?: Omit<LogEntry, 'message'>;
}

const AUTHORS_A_COMMIT = new RegExp(`${MAKES_A_COMMIT.source}|^(?:merge|pull)[^:]*: Merge made`);
/** Not a merge or a cherry-pick, whose message comes from elsewhere. */
export const HAS_OWN_MESSAGE = /^(?:commit(?: \((?:amend|initial)\))?|revert):/;

export async function presentMoment(repository: Repository): Promise<Moment> {
  const last = readReflog(repository, 'HEAD').at(-1);
  const lastMove = last && { from: last.from, to: last.to, time: last.time };
  return { head: (await readCheckout(repository)).commit, lastMove };
}

/** The commits that were written in this worktree since then. With logs turned off, only the newest is known. */
export async function commitsSince(
  repository: Repository,
  { head, lastMove }: Moment,
  action = AUTHORS_A_COMMIT,
): Promise<string[]> {
  const entries = readReflog(repository, 'HEAD');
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
  for (const { to, message } of readReflog(repository, 'HEAD').reverse()) {
    const left = CHECKOUT.exec(message)?.[1];
    if (left) branch = /^[0-9a-f]{40,}$/.test(left) ? undefined : left;
    else if (AUTHORS_A_COMMIT.test(message) || /\((?:pick|reword|edit|squash|fixup|continue)\):/.test(message))
      made.set(to, branch);
  }
  return made;
}
