import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { cited, RETRY, standingOf } from './support.js';

const TEXT = 'Thumbnails are rendered by the image worker';
const UNMERGED = { labels: ['from unmerged branch feature/images'], volunteered: false };
const HOLDS = { labels: [], volunteered: true };
const BRANCH = 'feature/images';

/** A memory saved after so many of a branch's two commits, seen from a main that has moved on. */
async function savedOnBranch(commitsBefore) {
  const box = sandbox();
  box.commit('Start', { 'app.txt': 'one\ntwo\nthree\nfour\n' });
  box.git('checkout', '-b', BRANCH);
  const memory = await box.open();
  const steps = [
    () => box.commit('Draft', { 'worker.txt': 'draft\n' }),
    () => box.commit('Finish', { 'worker.txt': 'final\n', 'app.txt': 'one\ntwo\nthree\nfour\nworker\n' }),
  ];
  steps.slice(0, commitsBefore).forEach((step) => step());
  const { id } = await memory.remember({ text: TEXT });
  steps.slice(commitsBefore).forEach((step) => step());
  expect(await standingOf(memory, id)).toEqual(HOLDS);
  box.git('checkout', 'main');
  box.commit('Meanwhile', { 'app.txt': 'one\n2\nthree\nfour\n' });
  return { box, memory, id };
}

const MERGES = {
  merge: (box) => box.git('merge', '--no-edit', BRANCH),
  squash: (box) => [box.git('merge', '--squash', BRANCH), box.commit('Add the worker')],
  'rebase on the server': (box) => box.git('cherry-pick', `main..${BRANCH}`),
  rebase: (box) => [
    box.git('rebase', 'main', BRANCH),
    box.git('checkout', 'main'),
    box.git('merge', '--ff-only', BRANCH),
  ],
};
const CASES = Object.keys(MERGES).flatMap((how) => [0, 1, 2].map((commits) => [how, commits]));

test.each(CASES)('branch leak: unmerged until a %s, when saved after %i commits', async (how, commits) => {
  const { box, memory, id } = await savedOnBranch(commits);
  expect(await standingOf(memory, id)).toEqual(UNMERGED);
  expect((await memory.recall({ query: TEXT })).results).toMatchObject([{ id, unmerged: BRANCH }]);
  MERGES[how](box);
  box.git('branch', '-D', BRANCH);
  box.commit('Rework', { 'worker.txt': 'reworked\n' });
  expect(await standingOf(memory, id)).toEqual(HOLDS);
});

test.each([0, 2])('an abandoned branch stays unmerged, when saved after %i commits', async (commits) => {
  const { box, memory, id } = await savedOnBranch(commits);
  box.git('branch', '-D', BRANCH);
  expect(await standingOf(memory, id)).toEqual(UNMERGED);
});

test('picking a part of the work does not merge it', async () => {
  const { box, memory, id } = await savedOnBranch(2);
  box.git('cherry-pick', `${BRANCH}~1`);
  expect(await standingOf(memory, id)).toEqual(UNMERGED);
});

test('it holds on a branch made from its own, and not in a worktree on another', async () => {
  const { box, memory, id } = await savedOnBranch(2);
  box.git('checkout', '-b', 'follow-up', BRANCH);
  box.git('worktree', 'add', join(box.root, 'second'), 'main');
  expect(await standingOf(memory, id)).toEqual(HOLDS);
  expect(await standingOf(await box.at('second').open(), id)).toEqual(UNMERGED);
});

test('a branch without commits is unmerged, but preferences and memories from main hold everywhere', async () => {
  const box = sandbox();
  box.commit('Start');
  box.git('branch', BRANCH);
  box.commit('Ahead', { 'a.txt': 'a\n' });
  const memory = await box.open();
  const fromMain = await memory.remember({ text: 'Releases are tagged by the pipeline' });
  box.git('checkout', BRANCH);
  expect(await standingOf(memory, fromMain.id)).toEqual(HOLDS);
  const fact = await memory.remember({ text: TEXT });
  const preference = await memory.remember({ text: 'Prefer short commit subjects', kind: 'preference' });
  const personal = await memory.remember({ text: 'Answer in British English', scope: 'user' });
  box.git('checkout', 'main');
  expect(await standingOf(memory, fact.id)).toEqual(UNMERGED);
  for (const { id } of [preference, personal]) expect(await standingOf(memory, id)).toEqual(HOLDS);

  await memory.feedback({ id: fact.id, verdict: 'confirm' });
  expect(await standingOf(memory, fact.id)).toEqual(HOLDS);
});

test('a correction on a branch leaves the memory standing on main until it is merged', async () => {
  const { box, memory, id } = await cited();
  box.git('checkout', '-b', BRANCH);
  box.commit('Try harder', { 'src/retry.ts': RETRY.replace('3', '5') });
  const { correction } = await memory.feedback({
    id,
    verdict: 'outdated',
    correction: 'Failed uploads are retried five times',
  });
  box.git('checkout', 'main');
  const labels = [`replaced in unmerged work by ${correction.id.slice(0, 8)}`];
  expect(await standingOf(memory, id)).toEqual({ labels, state: 'valid', volunteered: true });
  expect((await memory.recall({ query: 'failed uploads retried' })).results[0].id).toBe(id);
  expect((await memory.verify()).attention).toEqual([]);
  box.git('merge', BRANCH);
  expect(await memory.show({ id })).toMatchObject({ status: 'superseded', replacedBy: [correction.id] });
});

test('of a branch that this clone never had, the cited code tells whether it has arrived', async () => {
  const { box, memory } = await cited();
  const record = { ref: 'theirs', text: TEXT, branch: BRANCH, commit: 'f'.repeat(40), citations: ['src/retry.ts'] };
  await memory.import({ records: [record] });
  expect((await standingOf(memory, 'theirs')).labels).toEqual([]);
  box.git('rm', 'src/retry.ts');
  expect((await standingOf(memory, 'theirs')).labels).toContain(UNMERGED.labels[0]);
});

test('catching up with main does not merge a branch that has no commits yet', async () => {
  const box = sandbox();
  box.commit('Start');
  box.git('branch', BRANCH);
  box.commit('Ahead', { 'a.txt': 'a\n' });
  box.git('checkout', BRANCH);
  const memory = await box.open();
  const before = await memory.remember({ text: TEXT });
  box.git('rebase', 'main');
  const after = await memory.remember({ text: 'Uploads are scanned for viruses' });
  box.git('checkout', 'main');
  for (const { id } of [before, after]) expect(await standingOf(memory, id)).toEqual(UNMERGED);
});

test('a pull request that was squashed on the remote counts once it is fetched', async () => {
  const { box, memory, id } = await savedOnBranch(1);
  const server = box.at('server');
  server.git('clone', box.cwd, '.');
  server.git('merge', '--squash', `origin/${BRANCH}`);
  server.commit('Add the worker (#1)');
  box.git('remote', 'add', 'origin', server.cwd);
  expect(await standingOf(memory, id)).toEqual(UNMERGED);
  box.git('fetch', 'origin');
  expect(await standingOf(memory, id)).toEqual(HOLDS);
});

test("a deleted branch's name may have become a folder of branches", async () => {
  const box = sandbox();
  box.commit('Start');
  box.git('checkout', '-b', 'fix');
  box.commit('Try', { 'worker.txt': 'draft\n' });
  const memory = await box.open();
  const { id } = await memory.remember({ text: TEXT });
  box.git('checkout', 'main');
  box.git('branch', '-D', 'fix');
  box.git('branch', 'fix/login');
  expect((await standingOf(memory, id)).labels).toEqual(['from unmerged branch fix']);
});
