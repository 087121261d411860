import type { Repository } from './layout.js';
import { entriesOf, tryGit } from './run.js';

/** A conversation is waiting to start. */
const TIMEOUT_MS = 500;

/** Changed and untracked paths, or undefined when git cannot tell in time. */
export async function uncommittedFiles({ root }: Repository): Promise<string[] | undefined> {
  const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignore-submodules=dirty'];
  const answer = await tryGit(root, args, { timeout: TIMEOUT_MS }).catch(() => undefined);
  if (answer?.status !== 0) return undefined;
  return entriesOf(answer.stdout).map((entry) => entry.slice('XY '.length));
}
