import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from './layout.js';
import { CHECKOUT, type LogEntry, MAKES_A_COMMIT, readReflog } from './reflog.js';

/** What git's reflogs recall of a branch. They outlive the branch itself, which is often deleted once merged. */
interface BranchLog {
  /** It was started in this clone, not taken from a remote. */
  startedHere: boolean;
  /** The commits made on it, oldest first. */
  made: { commit: string; time: number }[];
}

/** A rebase rewrites the branch's commits, so it counts only once there are some. */
function madeIn(entries: LogEntry[]): BranchLog['made'] {
  const first = entries.findIndex(({ message }) => MAKES_A_COMMIT.test(message));
  return (first < 0 ? [] : entries.slice(first))
    .filter(({ message }) => MAKES_A_COMMIT.test(message) || /^(?:rebase|pull)\b[^:]*\(finish\)/.test(message))
    .map(({ to, time }) => ({ commit: to, time }));
}

/** The entries of a worktree's own log from the times when it was on the branch. */
function whileOn(branch: string, entries: LogEntry[]): LogEntry[] {
  const moves = entries.map(({ message }) => CHECKOUT.exec(message));
  let current = moves.find(Boolean)?.[1];
  return entries.filter((_, index) => (current = moves[index]?.[2] ?? current) === branch);
}

export function readBranchLog(repository: Repository, branch: string): BranchLog {
  const own = readReflog(repository, `refs/heads/${branch}`);
  if (own.length > 0) {
    const source = /^branch: Created from (.*)/.exec(own[0]!.message)?.[1];
    return { startedHere: source !== undefined && !source.endsWith(`/${branch}`), made: madeIn(own) };
  }
  const folder = join(repository.commonDir, 'worktrees');
  const worktrees = [
    'main-worktree',
    ...(existsSync(folder) ? readdirSync(folder) : []).map((name) => `worktrees/${name}`),
  ];
  const entries = worktrees.flatMap((worktree) => whileOn(branch, readReflog(repository, `${worktree}/HEAD`)));
  const [first] = entries.sort((a, b) => a.time - b.time);
  return { startedHere: first !== undefined && first.from === first.to, made: madeIn(entries) };
}
