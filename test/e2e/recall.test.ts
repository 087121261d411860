// Recall with the real model, on a store as small as a new user's.
import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { fetchLocalModel } from '../../src/adapters/embedders/local/fetch-model.js';
import { storeWith } from '../search/support.js';
import { toolsFolder } from '../support/tools.js';

const models = toolsFolder('models');
const { notes, unrelated } = JSON.parse(readFileSync('bench/data/notes.json', 'utf8'));

beforeAll(() => fetchLocalModel({ models, runtime: 'auto' }));

async function withModel(records) {
  const store = await storeWith(records, { TACIT_EMBEDDER: 'local', TACIT_MODELS: models, TACIT_WORKER: 'false' });
  await store.memory.index();
  return store;
}

test('a paraphrase is found first, among notes that share its words', async () => {
  const { ask } = await withModel(notes.map(({ text }) => text));
  expect((await ask('why were people billed two times'))[0]).toContain('charged customers twice');
  expect(await ask('How is the Kubernetes cluster configured?')).toEqual([]);
});

test('the gate speaks up for most requests that a note bears on, and for hardly any other', async () => {
  const { offered } = await withModel(notes.map(({ text }) => text));
  let [spoken, noise] = [0, 0];
  for (const { text, request } of notes) spoken += Number((await offered(request)).includes(text));
  for (const prompt of unrelated) noise += Number((await offered(prompt)).length > 0);
  expect(spoken / notes.length).toBeGreaterThan(0.75);
  expect(noise / unrelated.length).toBeLessThan(0.1);
});

test('one rule in 50 wordings takes one place in the context', async () => {
  const openings = ['', 'Team rule: ', 'Reminder: ', 'In this repository, ', 'As agreed, '];
  const wordings = [
    'use pnpm, not npm',
    'always install packages with pnpm',
    'pnpm is our package manager',
    'never run npm install, use pnpm',
    'dependencies are installed with pnpm',
    'prefer pnpm over npm',
    'we manage packages with pnpm rather than npm',
    'stick to pnpm for adding dependencies',
    'npm is off limits; pnpm only',
    'add new packages through pnpm',
  ];
  const { offered } = await withModel(openings.flatMap((opening) => wordings.map((wording) => opening + wording)));
  for (const prompt of [
    'install the packages with pnpm or npm?',
    'which package manager do we use',
    'npm install lodash',
  ])
    expect(await offered(prompt)).toHaveLength(1);
});

test('an English model does not make unrelated Chinese texts match', async () => {
  const { ask } = await withModel(['商品目录的缓存十分钟后过期', '发布之前必须运行全部测试']);
  expect(await ask('商品目录的缓存多久过期')).toEqual(['商品目录的缓存十分钟后过期']);
  expect(await ask('用户头像存在哪里')).toEqual([]);
});

test.each([
  ['Redis', 'Redis 商品目录的缓存十分钟后过期', 'Redis 发布之前必须清空队列'],
  ['deprecated', 'getUserById is deprecated', 'getUserByEmail is deprecated'],
  ['blocked by infra', 'OC-41252 is blocked by infra', 'OC-41253 is blocked by infra'],
])('notes that only the model takes for alike are not copies: %s', async (query, ...pair) => {
  const { ask, offered } = await withModel(pair);
  expect(await ask(query)).toEqual(expect.arrayContaining(pair));
  expect(await offered(query)).toEqual(expect.arrayContaining(pair));
});
