// A forge that squashes or rebases a pull request leaves the local branch as it was, so its commits are not rewritten.
import { listCommits } from '../../adapters/git/history.js';
import { mergeState } from '../../adapters/git/merged.js';
import { commitsFromClone } from '../../core/history/captured.js';
import type { Commit } from '../../core/history/commit.js';
import type { StoredMemory } from '../../core/memory/memory.js';
import type { Clone } from './clone.js';

const MOST_SIDE_COMMITS = 2000;
/** Each costs a few git calls. */
const MOST_COMPARISONS = 20;

/** The captured commits of local branches that neither HEAD nor a trunk holds, newest first. */
export async function sideCommits(clone: Clone, notInTrunks: readonly string[]): Promise<StoredMemory[]> {
  const options = ['--branches', '--topo-order', `--max-count=${MOST_SIDE_COMMITS}`];
  const shas = await listCommits(clone.repository, ['^HEAD', ...notInTrunks], options);
  const byRef = new Map(commitsFromClone(clone.store, clone.id, shas).map((memory) => [memory.ref, memory]));
  return shas.flatMap((sha) => byRef.get(sha) ?? []);
}

const isCopyOf = ({ email, message }: Commit, memory: StoredMemory): boolean =>
  memory.details?.email === email && memory.title === message.split('\n', 1)[0];

interface Branch {
  commits: StoredMemory[];
  files: Set<string>;
}

function byBranch(commits: readonly StoredMemory[]): Map<string, Branch> {
  const branches = new Map<string, Branch>();
  for (const [name, own] of Map.groupBy(commits, ({ branch }) => branch))
    if (name) branches.set(name, { commits: own, files: new Set(own.flatMap(({ files }) => files)) });
  return branches;
}

/** A squash changes the branch's files, except for those that the branch put back as they were. */
const couldSquash = ({ files }: Commit, branch: Branch): boolean =>
  files.length > branch.files.size / 2 && files.every((file) => branch.files.has(file));

/** Finds the commits whose work a new commit lands. Give the candidates newest first, and ask oldest first. */
export function landingFinder(
  { repository }: Clone,
  candidates: readonly StoredMemory[],
): (commit: Commit) => Promise<StoredMemory[]> {
  const branches = byBranch(candidates);
  const byTime = Map.groupBy(candidates, ({ time }) => time);
  let comparisons = 0;
  return async (commit) => {
    const copies = byTime.get(commit.time)?.filter((memory) => isCopyOf(commit, memory)) ?? [];
    if (copies.length) return copies;
    for (const [name, branch] of branches) {
      if (comparisons >= MOST_COMPARISONS || !couldSquash(commit, branch)) continue;
      comparisons++;
      const tip = { branch: name, commit: branch.commits[0]!.ref!, time: Date.now(), exact: true };
      if ((await mergeState(repository, tip, [commit.sha])) !== 'merged') continue;
      branches.delete(name);
      return branch.commits;
    }
    return [];
  };
}
