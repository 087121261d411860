import { expect, test } from 'vitest';
import { sandbox, texts } from '../support/sandbox.js';
import { loopback, wordVector } from './loopback.js';

const NOTE = 'I indent with tabs.';

/** `rounds` has each memory recall and do its jobs in turn, and returns the models that were sent the note. */
async function setUp() {
  const server = await loopback(({ body }) => ({ body: { embeddings: body.input.map(wordVector) } }));
  const box = sandbox();
  for (const setting of Object.entries({ embedder: 'ollama', embedderUrl: server.url, embedderModel: 'usual' }))
    box.tacit('config', 'set', ...setting);
  async function rounds(...memories) {
    server.requests.length = 0;
    for (const memory of [...memories, ...memories, ...memories]) {
      expect(texts(await memory.recall({ query: 'tabs' }))).toEqual([NOTE]);
      await memory.runJobs();
    }
    return server.requests.filter(({ body }) => body.input.includes(NOTE)).map(({ body }) => body.model);
  }
  return { box, rounds };
}

const warnings = async (memory) => (await memory.status()).findings.filter(({ name }) => name === 'Vectors');

test("projects with their own embedders settle on one for the user's store", async () => {
  const { box, rounds } = await setUp();
  const [usual, first, second] = await Promise.all([box, ...['a', 'b'].map(box.repository)].map((at) => at.open()));
  await first.configure({ name: 'embedderModel', value: 'first', project: true });
  await second.configure({ name: 'embedderModel', value: 'second', project: true });
  await first.remember({ text: NOTE, scope: 'user' });
  await rounds(first, second);
  expect(await rounds(first, second)).toEqual([]);
  expect(new Set(await rounds(usual, first, second))).toEqual(new Set(['usual']));
  expect(await warnings(usual)).toEqual([]);
  expect(await warnings(first)).toMatchObject([{ detail: expect.stringMatching(/user memory.*ollama:usual/) }]);
});

test("a variable does not keep taking a project's store from its settings, and `index` takes it on request", async () => {
  const { box, rounds } = await setUp();
  const [usual, other] = [await box.open(), await box.open({ env: { TACIT_EMBEDDER_MODEL: 'other' } })];
  await usual.remember({ text: NOTE });
  await rounds(usual, other);
  expect(await rounds(usual, other)).toEqual([]);
  expect(await other.index()).toEqual({ embedder: 'ollama:other', embedded: 1 });
});

test('a setting that is changed back rebuilds the vectors again', async () => {
  const { box, rounds } = await setUp();
  const memory = await box.open();
  await memory.remember({ text: NOTE });
  await rounds(memory);
  for (const value of ['other', 'usual']) {
    await memory.configure({ name: 'embedderModel', value });
    expect(await rounds(memory)).toContain(value);
  }
});
