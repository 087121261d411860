import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as z from 'zod/mini';
import { codeOf, TacitError } from '../../../core/errors.js';
import type { Environment } from '../../folders.js';
import type { Repository } from '../layout.js';
import { type Proposal, proposal, sha, wording } from './proposal.js';

const TIMEOUT_MS = 5000;
const RECENT = '100';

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
