import { chmodSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { texts } from '../support/sandbox.js';
import { commitsIn, quietSandbox } from './support.js';

const DETAILS = { number: 41, title: 'Stop double charges', body: 'The gateway retries on a timeout.' };

function history() {
  const box = quietSandbox();
  const [base, , head] = ['Base', 'First', 'Second'].map((subject) => box.commit(subject));
  return { box, base, head };
}

/** Puts a stand-in for a forge's command on the PATH. */
function withClient(box, name, script) {
  const bin = box.at('bin');
  bin.write({ [name]: `#!/bin/sh\ntouch "$0.ran"\n${script}\n` });
  chmodSync(join(bin.cwd, name), 0o755);
  return { PATH: bin.cwd + delimiter + box.env.PATH, TACIT_PULL_REQUESTS: name };
}

async function capturedWith(box, env) {
  const memory = await box.open({ env });
  const { notices } = await memory.capture();
  return { memory, notices, requests: (await commitsIn(memory)).map(({ details }) => details.pullRequest) };
}

test('GitHub Actions names the pull request of its commits, which becomes searchable', async () => {
  const { box, base, head } = history();
  box
    .at('ci')
    .write({ event: JSON.stringify({ pull_request: { ...DETAILS, base: { sha: base }, head: { sha: head } } }) });
  const { memory, requests } = await capturedWith(box, { GITHUB_EVENT_PATH: join(box.root, 'ci/event') });
  expect(requests).toEqual([undefined, DETAILS, DETAILS]);
  expect(texts(await memory.recall({ query: 'gateway retries' })).sort()).toEqual(['First', 'Second']);
});

test('GitLab CI does too', async () => {
  const { box, base, head } = history();
  const { requests } = await capturedWith(box, {
    CI_MERGE_REQUEST_IID: '41',
    CI_MERGE_REQUEST_TITLE: DETAILS.title,
    CI_MERGE_REQUEST_DESCRIPTION: DETAILS.body,
    CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
    CI_COMMIT_SHA: head,
  });
  expect(requests).toEqual([undefined, DETAILS, DETAILS]);
});

test("a GitLab pipeline for merged results does not claim the target's commits", async () => {
  const box = quietSandbox();
  const base = box.commit('Base');
  const target = box.commit('Other work');
  box.git('checkout', '--quiet', '-b', 'feature', base);
  box.commit('Own work');
  box.git('merge', '--quiet', '-m', 'Merge', 'main');
  const { memory } = await capturedWith(box, {
    CI_MERGE_REQUEST_IID: '41',
    CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
    CI_MERGE_REQUEST_TARGET_BRANCH_SHA: target,
    CI_COMMIT_SHA: box.git('rev-parse', 'HEAD'),
  });
  const claimed = (await commitsIn(memory)).filter(({ details }) => details.pullRequest);
  expect(claimed.map(({ title }) => title)).toEqual(['Own work', 'Merge']);
});

test.each([
  ['gh', (sha) => ({ ...DETAILS, headRefOid: sha, mergeCommit: null })],
  ['glab', (sha) => ({ iid: 41, title: DETAILS.title, description: DETAILS.body, sha, merge_commit_sha: null })],
])('%s is asked once the user turns it on', async (name, answer) => {
  const { box, head } = history();
  const env = withClient(box, name, `echo '${JSON.stringify([answer(head)])}'`);
  expect((await capturedWith(box, env)).requests).toEqual([undefined, undefined, DETAILS]);
});

test('gh is not run by default, and a pull request that comes later is a memory of its own', async () => {
  const { box, head } = history();
  const env = withClient(box, 'gh', `echo '${JSON.stringify([{ ...DETAILS, headRefOid: head }])}'`);
  await capturedWith(box, { PATH: env.PATH });
  expect(existsSync(join(box.root, 'bin/gh.ran'))).toBe(false);

  const { memory } = await capturedWith(box, env);
  await memory.capture();
  expect(texts(await memory.list({ tag: 'pull-request' }))).toEqual([
    `Pull request 41: ${DETAILS.title}\n\n${DETAILS.body}`,
  ]);
});

test.each([
  ['echo not logged in >&2; exit 4', 'gh failed: not logged in'],
  [
    String.raw`printf '  \n   ERROR  \n  \n  No git remotes  \n  found.  \n\n' >&2; exit 1`,
    'failed: No git remotes found.',
  ],
  ['echo "<html>"', 'not in the expected form'],
  ['exec sleep 60', 'gh took over 5 s'],
])('a client that runs `%s` does not fail the capture', async (script, notice) => {
  const { box } = history();
  const { notices, requests } = await capturedWith(box, withClient(box, 'gh', script));
  expect([notices, requests.length]).toEqual([[expect.stringContaining(notice)], 3]);
});
