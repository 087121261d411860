import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type LogEntry, readReflog } from './reflog.js';

/** What git's reflogs recall of a branch. They outlive the branch itself, which is often deleted once merged. */
export interface BranchLog {
  /** The commit that it was started from in this clone. */
  forkedAt?: string;
  /** The commits made on it, oldest first. */
  made: { commit: string; time: number }[];
}

const MAKES_A_COMMIT = /^(?:commit|cherry-pick|revert|am)\b|\(finish\)/;

const madeIn = (entries: LogEntry[]): BranchLog['made'] =>
  entries.filter(({ message }) => MAKES_A_COMMIT.test(message)).map(({ to, time }) => ({ commit: to, time }));

/** The entries of a worktree's own log from the times when it was on the branch. */
function whileOn(branch: string, entries: LogEntry[]): LogEntry[] {
  const moves = entries.map(({ message }) => /^checkout: moving from (\S+) to (\S+)$/.exec(message));
  let current = moves.find(Boolean)?.[1];
  return entries.filter((_, index) => (current = moves[index]?.[2] ?? current) === branch);
}

export function readBranchLog(commonDir: string, branch: string): BranchLog {
  const own = readReflog(join(commonDir, 'logs', 'refs', 'heads', branch));
  if (own.length > 0) {
    const source = /^branch: Created from (.*)/.exec(own[0]!.message)?.[1];
    const isNew = source !== undefined && !source.endsWith(`/${branch}`);
    return { forkedAt: isNew ? own[0]!.to : undefined, made: madeIn(own) };
  }
  const linked = join(commonDir, 'worktrees');
  const folders = [commonDir, ...(existsSync(linked) ? readdirSync(linked).map((name) => join(linked, name)) : [])];
  const entries = folders.flatMap((folder) => whileOn(branch, readReflog(join(folder, 'logs', 'HEAD'))));
  const [first] = entries.sort((a, b) => a.time - b.time);
  return { forkedAt: first && first.from === first.to ? first.to : undefined, made: madeIn(entries) };
}
