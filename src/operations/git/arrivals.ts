// What is known about a new commit beyond what git says: its branch, task, pull request and earlier forms.
import { listCommits } from '../../adapters/git/history.js';
import type { Proposal } from '../../adapters/git/pull-requests/proposal.js';
import type { StoredMemory } from '../../core/memory/memory.js';
import { taskFinder } from '../tasks/commits.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Clone } from './clone.js';
import { landingFinder, sideCommits } from './landed.js';
import { twinFinder } from './rewritten.js';
import type { Saving } from './save-commits.js';

interface Arrivals {
  /** The branch of each commit that was made in this worktree. */
  madeHere: ReadonlyMap<string, string | undefined>;
  /** Commits that have been rewritten. */
  stale: readonly StoredMemory[];
  proposals: readonly Proposal[];
  /** Whether there are new commits, and HEAD holds them. */
  inHead: boolean;
}

const notInTrunks = ({ settings }: Workspace): string[] =>
  ['HEAD', ...settings.trunkBranches].flatMap((name) => [`^refs/heads/${name}`, `^refs/remotes/origin/${name}`]);

/** Git does not record where a commit from elsewhere was made. It counts as on this branch unless a trunk holds it. */
async function branchFinder(workspace: Workspace, { repository }: Clone): Promise<(sha: string) => string | undefined> {
  const { branch } = await workspace.checkout();
  if (!branch || workspace.settings.trunkBranches.includes(branch)) return () => branch;
  const own = new Set(await listCommits(repository, ['HEAD', ...notInTrunks(workspace)]));
  return (sha) => (own.has(sha) ? branch : undefined);
}

/** `heirs` fills as commits are saved: the id of each rewritten commit, with that of its new form. */
export async function describeArrivals(
  workspace: Workspace,
  clone: Clone,
  { madeHere, stale, proposals, inHead }: Arrivals,
): Promise<Saving & { heirs: Map<string, string> }> {
  const pullRequests = new Map(proposals.flatMap(({ pullRequest, shas }) => shas.map((sha) => [sha, pullRequest])));
  const [taskOf, branchOf, side] = await Promise.all([
    taskFinder(workspace, clone.store),
    inHead ? branchFinder(workspace, clone) : undefined,
    inHead ? sideCommits(clone, notInTrunks(workspace)) : ([] as StoredMemory[]),
  ]);
  const twinOf = twinFinder(stale);
  const landedBy = landingFinder(clone, [...side, ...stale.filter(({ task }) => task).sort((a, b) => b.seq - a.seq)]);
  const heirs = new Map<string, string>();
  return {
    heirs,
    async describe(commit) {
      const twin = twinOf(commit);
      const earlier = twin ? [twin] : await landedBy(commit);
      return {
        branch: madeHere.get(commit.sha) ?? branchOf?.(commit.sha),
        task: earlier.find(({ task }) => task)?.task ?? taskOf(commit.sha),
        pullRequest: pullRequests.get(commit.sha),
        lands: earlier.filter((memory) => side.includes(memory)).map(({ ref }) => ref!),
      };
    },
    onSaved(commit, id) {
      const twin = twinOf(commit);
      if (twin) heirs.set(twin.id, id);
    },
  };
}
