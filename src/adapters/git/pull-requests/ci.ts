// The pull request that a CI job runs for, which costs no call over the network.
import * as z from 'zod/mini';
import { readTextIfAny } from '../../../core/disk.js';
import type { Environment } from '../../folders.js';
import { listCommits } from '../history.js';
import type { Repository } from '../layout.js';
import { type Proposal, proposal, sha, wording } from './proposal.js';

/** CI often fetches too little to see the base, and then only the head is known to belong. */
async function commitsBetween(repository: Repository, base?: string, head?: string): Promise<(string | undefined)[]> {
  const hasBase = base && (await listCommits(repository, [base], ['--max-count=1'])).length > 0;
  return [head, ...(hasBase && head ? await listCommits(repository, [head, `^${base}`]) : [])];
}

const gitHubEvent = z.object({
  pull_request: z.optional(
    z.object({
      ...wording,
      number: z.int(),
      merge_commit_sha: sha,
      head: z.optional(z.object({ sha })),
      base: z.optional(z.object({ sha })),
    }),
  ),
});

async function fromGitHubActions(repository: Repository, env: Environment): Promise<Proposal[]> {
  const event = env.GITHUB_EVENT_PATH && readTextIfAny(env.GITHUB_EVENT_PATH);
  const request = event && gitHubEvent.parse(JSON.parse(event)).pull_request;
  if (!request) return [];
  // Under `pull_request_target`, GITHUB_SHA is the tip of the base branch.
  const testMerge = env.GITHUB_EVENT_NAME === 'pull_request_target' ? undefined : sha.parse(env.GITHUB_SHA);
  const own = await commitsBetween(repository, request.base?.sha, request.head?.sha);
  return [proposal(request.number, request.title, request.body, [...own, request.merge_commit_sha, testMerge])];
}

async function fromGitLabCi(repository: Repository, env: Environment): Promise<Proposal[]> {
  const number = Number(env.CI_MERGE_REQUEST_IID);
  if (!number) return [];
  // A pipeline for merged results builds on the target's tip, whose newer commits belong to other requests.
  const base = sha.parse(env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA) ?? sha.parse(env.CI_MERGE_REQUEST_DIFF_BASE_SHA);
  const own = await commitsBetween(repository, base, sha.parse(env.CI_COMMIT_SHA));
  return [proposal(number, env.CI_MERGE_REQUEST_TITLE ?? '', env.CI_MERGE_REQUEST_DESCRIPTION, own)];
}

export const proposalsFromCi = async (repository: Repository, env: Environment): Promise<Proposal[]> => [
  ...(await fromGitHubActions(repository, env)),
  ...(await fromGitLabCi(repository, env)),
];
