import { expect, onTestFinished, test } from 'vitest';
import { unitVector } from '../../src/core/embedding/unit-vector.js';
import { hashOf } from '../../src/core/search/terms.js';
import { addVectors, estimateCosines } from '../../src/core/search/vectors.js';
import { retrieve } from '../../src/operations/search/retrieve.js';
import { Workspace } from '../../src/operations/workspace/workspace.js';
import { loopback } from '../models/loopback.js';
import { texts } from '../support/sandbox.js';
import { openWorkspace } from '../support/workspace.js';
import { storeWith } from './support.js';

const NOTE = 'Webhooks charged customers twice';
const PARAPHRASE = 'clients billed doubly';
const SYNONYMS = { clients: 'customers', billed: 'charged', doubly: 'twice' };

/** A stand-in model that knows three synonyms. Its name gives its size, and how alike it finds unrelated texts. */
function standIn(text, model) {
  const [, size, bias] = model.split('-').map(Number);
  const words = text.toLowerCase().match(/\w+/g) ?? ['none'];
  const sign = (word, at) => (Math.imul(hashOf(`${at} ${model} ${SYNONYMS[word] ?? word}`), 0x9e3779b1) > 0 ? 1 : -1);
  return Array.from(
    { length: size },
    (_, at) => words.reduce((sum, word) => sum + sign(word, at), 0) / Math.sqrt(words.length) + bias * sign('', at),
  );
}

async function storeWithModel(records, model = 'a-256-0') {
  const state = { failing: false };
  const server = await loopback(({ body }) =>
    state.failing
      ? { status: 500, body: {} }
      : { body: { data: body.input.map((text, index) => ({ index, embedding: standIn(text, body.model) })) } },
  );
  const variables = {
    TACIT_EMBEDDER: 'openai',
    TACIT_EMBEDDER_URL: server.url,
    TACIT_EMBEDDER_MODEL: model,
    TACIT_WORKER: 'false',
  };
  return { ...(await storeWith(records, variables)), state };
}

const many = (count) => Array.from({ length: count }, (_, n) => `Filler${n} entry${n * 7}`);

test.each(['a-256-0', 'b-250-0', 'biased-256-2'])(
  '%s finds a paraphrase first, and knows what it does not know',
  async (model) => {
    const { memory, ask, offered } = await storeWithModel([NOTE, ...many(300)], model);
    await memory.index();
    expect((await ask(PARAPHRASE))[0]).toBe(NOTE);
    expect(await offered(PARAPHRASE)).toEqual([NOTE]);
    expect(await ask('scaling kubernetes pods')).toEqual([]);
    expect((await memory.index()).embedded).toBe(0);
  },
);

test('a memory is found by meaning the moment it is saved, and not once it is forgotten', async () => {
  const { memory, ask } = await storeWithModel([]);
  const { id } = await memory.remember({ text: NOTE });
  expect(await ask(PARAPHRASE)).toEqual([NOTE]);
  await memory.forget({ id });
  expect(await ask(PARAPHRASE)).toEqual([]);
  expect(await ask('integer cents')).toHaveLength(1);
});

test('a long text is found by the meaning of one passage', async () => {
  const paragraphs = many(200).map((words) => `${words} `.repeat(8));
  const { memory, recall } = await storeWithModel([
    [...paragraphs.slice(0, 100), `${NOTE}. `.repeat(4), ...paragraphs.slice(100)].join('\n\n'),
  ]);
  await memory.index();
  expect((await recall(PARAPHRASE)).results[0].passage).toContain(NOTE);
});

test.each(['other-256-0', 'other-128-0'])(
  'after a change to %s nothing is hidden, and vectors are rebuilt',
  async (model) => {
    const { memory, box } = await storeWithModel([NOTE, ...many(300)]);
    await memory.index();
    await memory.close();
    const changed = await box.open({ env: { TACIT_EMBEDDER_MODEL: model } });
    expect(texts(await changed.recall({ query: 'webhooks' }))[0]).toBe(NOTE);
    await expect
      .poll(async () => texts(await changed.recall({ query: PARAPHRASE }))[0], { timeout: 20_000, interval: 200 })
      .toBe(NOTE);
  },
);

test('when the embedder fails, recall goes on by words and says so', async () => {
  const { memory, recall, state } = await storeWithModel([NOTE]);
  await memory.index();
  state.failing = true;
  const found = await recall('webhooks');
  expect(texts(found)).toEqual([NOTE]);
  expect(found.notices.join()).toContain('words only');
  await memory.remember({ text: 'Saved while it is down' });
  await expect(memory.index()).rejects.toMatchObject({ code: 'unavailable' });
});

test('a search survives a change of embedder between embedding the query and ranking', async () => {
  const { memory, box } = await storeWithModel([NOTE]);
  await memory.close();
  const workspace = await Workspace.open({ cwd: box.cwd, env: box.env }, { surface: 'cli', author: 'human' });
  onTestFinished(() => workspace.close());
  const { find } = await retrieve(workspace, { query: 'webhooks' });
  await (await box.open({ env: { TACIT_EMBEDDER_MODEL: 'other-100-0' } })).index();
  expect(find(10).hits[0].memory.text).toBe(NOTE);
});

test('a search queues a recent memory that is too long to embed on the spot', async () => {
  const { memory, box } = await storeWithModel([]);
  await memory.index();
  await memory.close();
  box.run(['remember', `${NOTE}. `.repeat(500)], { env: { TACIT_EMBEDDER: 'none' } });
  const reopened = await box.open();
  await expect
    .poll(async () => (await reopened.recall({ query: PARAPHRASE })).results, { timeout: 20_000, interval: 200 })
    .toHaveLength(1);
});

test('in a huge store, only the estimates of unpromising memories are rough', async () => {
  const { box } = await storeWith([]);
  const store = await (await openWorkspace(box)).storeFor('repo');
  const vectorOf = (text) => unitVector(Float32Array.from(standIn(text, 'a-384-0')));
  const others = Array.from({ length: 20 }, (_, number) => `other${number} thing${number} here${number}`);
  const embedded = [NOTE, ...others].map((text, at) => ({ seq: at + 1, passages: [vectorOf(text)] }));
  store.write(() => addVectors(store, embedded));
  const [whole, rough] = [256, 300_000].map((size) => [
    ...estimateCosines(store, vectorOf(PARAPHRASE), size).slice(1, 22),
  ]);

  expect([rough[0], whole[0] > 0.5]).toEqual([whole[0], true]);
  expect(rough).not.toEqual(whole);
  expect(Math.max(...rough.slice(1))).toBeLessThan(0.3);
});
