import type { Repository } from '../../adapters/git/layout.js';
import type { Proposal } from '../../adapters/git/pull-requests/proposal.js';
import { errorFields } from '../../adapters/log.js';
import { TacitError } from '../../core/errors.js';
import { selectMemories } from '../../core/store/memories.js';
import { redact } from '../../core/redact/redact.js';
import { saveMemories } from '../memory/write.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Clone } from './clone.js';

/** A failure becomes a notice, and never fails the capture. */
export async function findProposals(
  workspace: Workspace,
  repository: Repository,
  { network }: { network: boolean },
): Promise<{ proposals: Proposal[]; notices: string[] }> {
  const { env, settings } = workspace;
  const source = settings.pullRequests;
  const proposals: Proposal[] = [];
  if (source === 'off') return { proposals, notices: [] };
  try {
    if (env.GITHUB_EVENT_PATH || env.CI_MERGE_REQUEST_IID) {
      const { proposalsFromCi } = await import('../../adapters/git/pull-requests/ci.js');
      proposals.push(...(await proposalsFromCi(repository, env)));
    }
    if (network && source !== 'ci') {
      const { proposalsFromClient } = await import('../../adapters/git/pull-requests/clients.js');
      proposals.push(...(await proposalsFromClient(repository, source, env)));
    }
    return { proposals, notices: [] };
  } catch (error) {
    workspace.log('warn', 'pull requests', errorFields(error));
    const cause = error instanceof TacitError ? redact(error.message) : 'they were not in the expected form';
    return { proposals, notices: [`Pull request details were left out: ${cause.replace(/\.$/, '')}.`] };
  }
}

/** A pull request is usually opened after its commits were captured. They cannot change, so it becomes a memory of its own. */
export async function saveLateProposals(
  workspace: Workspace,
  { store }: Clone,
  proposals: readonly Proposal[],
): Promise<void> {
  const records = proposals.flatMap(({ pullRequest: { number, title, body }, shas }) => {
    const commits = selectMemories(
      store,
      'WHERE m.ref IN (SELECT value FROM json_each(?)) ORDER BY m.time DESC',
      JSON.stringify(shas),
    );
    const [newest] = commits;
    if (!newest || commits.some(({ details }) => details?.pullRequest)) return [];
    const { time, files, branch, commit, task } = newest;
    const heading = `Pull request ${number}: ${title}`;
    const described = { title: heading, text: `${heading}\n\n${body}`, tags: ['pull-request'] };
    return [
      { ...described, ref: `pull-request/${number}`, author: 'auto' as const, time, files, branch, commit, task },
    ];
  });
  const pruned = (ref: string): boolean => store.value('SELECT 1 FROM pruned_commits WHERE sha = ?', ref) !== undefined;
  await saveMemories(
    workspace,
    records.filter(({ ref }) => !pruned(ref)),
  );
}
