import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as z from 'zod/mini';
import { readTextIfAny } from '../../core/disk.js';
import { codeOf, TacitError } from '../../core/errors.js';
import type { PullRequest } from '../../core/history/commit.js';
import type { Environment } from '../folders.js';
import { listCommits } from './history.js';
import type { Repository } from './layout.js';

/** A pull request, with those of its commits that are known. */
export type Proposal = { pullRequest: PullRequest; shas: string[] };

const TIMEOUT_MS = 5000;
const BODY_CHARACTERS = 65_536;
const RECENT = '100';

const sha = z.catch(z.optional(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))), undefined);
const wording = { title: z.string(), body: z.nullish(z.string()) };

function proposal(
  number: number,
  title: string,
  body: string | null | undefined,
  shas: (string | undefined)[],
): Proposal {
  const pullRequest = { number, title, body: (body ?? '').slice(0, BODY_CHARACTERS) };
  return { pullRequest, shas: shas.filter((value) => value !== undefined) };
}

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

const gitHubList = z.array(
  z.object({ ...wording, number: z.int(), headRefOid: sha, mergeCommit: z.nullish(z.object({ oid: sha })) }),
);
const gitLabList = z.array(
  z.object({
    iid: z.int(),
    title: z.string(),
    description: wording.body,
    sha,
    merge_commit_sha: sha,
    squash_commit_sha: sha,
  }),
);

const CLIENTS = {
  gh: {
    args: ['pr', 'list', '--state', 'all', '--limit', RECENT, '--json', 'number,title,body,headRefOid,mergeCommit'],
    read: (answer: unknown) =>
      gitHubList
        .parse(answer)
        .map((one) => proposal(one.number, one.title, one.body, [one.headRefOid, one.mergeCommit?.oid])),
  },
  glab: {
    args: ['mr', 'list', '--all', '--per-page', RECENT, '--output', 'json'],
    read: (answer: unknown) =>
      gitLabList
        .parse(answer)
        .map((one) =>
          proposal(one.iid, one.title, one.description, [one.sha, one.merge_commit_sha, one.squash_commit_sha]),
        ),
  },
};

/** Forced colour would reach the JSON, and a look for updates would take from the time allowed. */
const PLAIN_OUTPUT = { CLICOLOR_FORCE: '0', GH_FORCE_TTY: '', GH_NO_UPDATE_NOTIFIER: '1', GLAB_CHECK_UPDATE: 'false' };

/** Glab sets its reason under a heading, and wraps it. */
const reasonIn = (stderr = ''): string =>
  stderr
    .replace(/^\s*ERROR\b:?/, '')
    .trim()
    .split(/\n\s*\n/, 1)[0]!
    .replace(/\s+/g, ' ');

/** The most recent pull requests, in one call over the network. */
export async function proposalsFromClient(
  { root }: Repository,
  client: keyof typeof CLIENTS,
  env: Environment,
): Promise<Proposal[]> {
  const options = {
    cwd: root,
    env: { ...env, ...PLAIN_OUTPUT },
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 26,
    windowsHide: true,
  } as const;
  const running = promisify(execFile)(client, CLIENTS[client].args, options);
  running.child.stdin?.end();
  const { stdout } = await running.catch((cause: Error & { killed?: boolean; stderr?: string }) => {
    const failure = codeOf(cause) === 'ENOENT' ? 'is not installed' : `failed: ${reasonIn(cause.stderr)}`;
    throw new TacitError('unavailable', `${client} ${cause.killed ? `took over ${TIMEOUT_MS / 1000} s` : failure}`, {
      cause,
    });
  });
  return CLIENTS[client].read(JSON.parse(stdout));
}
