import { utimesSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { countUnembedded } from '../../src/core/search/embed-memories.js';
import { listBackups } from '../../src/core/store/backups.js';
import { manifestFile } from '../../src/core/store/manifest.js';
import { embedQuery } from '../../src/operations/models/embedder.js';
import { endpointOf } from '../../src/operations/models/endpoints.js';
import { call } from '../../src/operations/registry.js';
import { Workspace } from '../../src/operations/workspace/workspace.js';
import { sandbox } from '../support/sandbox.js';
import { loopback, wordVector } from './loopback.js';

async function open(variables, { cwd, env } = sandbox()) {
  const workspace = await Workspace.open(
    { cwd, env: { ...env, ...variables } },
    { surface: 'library', author: 'user' },
  );
  onTestFinished(() => workspace.close());
  return workspace;
}

const ollama = ({ url }) => ({ TACIT_EMBEDDER: 'ollama', TACIT_EMBEDDER_URL: url });
const embedding = ({ body }) => ({ body: { embeddings: body.input.map(wordVector) } });
const finding = async (workspace, operation) =>
  (await call(workspace, operation, {})).findings.find(({ name }) => name === 'Embedder');

test('saving and recalling never download, and status says that the model is missing', async () => {
  const hub = await loopback(() => ({ status: 404, body: '' }));
  const workspace = await open({ HF_ENDPOINT: hub.url, TACIT_EMBEDDER: 'local' });
  await call(workspace, 'remember', { text: 'Use tabs.' });
  expect((await call(workspace, 'recall', { query: 'tabs' })).results).toHaveLength(1);
  expect(await finding(workspace, 'status')).toMatchObject({
    state: 'warning',
    detail: expect.stringContaining('tacit index'),
  });
  expect(hub.requests).toEqual([]);
  await expect(call(workspace, 'fetchModel', {})).rejects.toThrow(/HTTP 404/);
});

test.each([
  [{ TACIT_EMBEDDER: 'none' }, 'keyword', /turned off/],
  [{ TACIT_EMBEDDER: 'command' }, 'unreachable', /`embedderCommand` is empty/],
  [{ TACIT_EMBEDDER: 'openai' }, 'unreachable', /no API key/],
  [ollama({ url: 'localhost:11434' }), 'unreachable', /`embedderUrl` must be/],
])('%j is reported, not thrown', async (variables, mode, reason) => {
  expect(await call(await open(variables), 'searchMode', {})).toEqual({ mode, reason: expect.stringMatching(reason) });
});

test('a query is masked before it goes to a server, and doctor tries the server', async () => {
  const server = await loopback(embedding);
  const workspace = await open(ollama(server));
  expect(await embedQuery(workspace, 'export PGPASSWORD=' + 'Fake123x; psql')).toMatchObject({
    id: 'ollama:nomic-embed-text',
  });
  expect(JSON.stringify(server.requests)).not.toContain('Fake123x');
  expect((await finding(workspace, 'doctor')).detail).toContain('64 dimensions');
  await server.close();
  expect((await finding(workspace, 'doctor')).state).toBe('failed');
});

test('a failing embedder is not asked again at once', async () => {
  const server = await loopback(() => ({ status: 500, body: 'out of memory' }));
  const workspace = await open(ollama(server));
  for (const query of ['one', 'two']) {
    expect(await embedQuery(workspace, query)).toEqual({
      state: 'failing',
      reason: expect.stringContaining('out of memory'),
    });
  }
  expect(server.requests).toHaveLength(1);
});

test('a saved memory is embedded in the background', async () => {
  const workspace = await open(ollama(await loopback(embedding)));
  await call(workspace, 'remember', { text: 'Use tabs.' });
  const store = await workspace.storeFor('repo');
  await expect.poll(() => countUnembedded(store, 'ollama:nomic-embed-text'), { timeout: 30_000 }).toBe(0);
});

test('a save starts the daily upkeep', async () => {
  const workspace = await open({});
  utimesSync(manifestFile((await workspace.storeFor('repo')).folder), 0, 0);
  await call(workspace, 'remember', { text: 'Use tabs.' });
  const { folder } = await workspace.storeFor('repo');
  await expect.poll(() => listBackups(folder), { timeout: 30_000 }).toHaveLength(1);
});

test('a key goes only to the server that it is meant for', async () => {
  const box = sandbox({ TACIT_SUMMARIZER: 'openai', OPENAI_API_KEY: 'usual' });
  const keyOf = async (workspace) => (await endpointOf(workspace, 'summarizer')).apiKey;
  const [own, other] = [await open({}, box), await open({ TACIT_SUMMARIZER_URL: 'https://example.com/v1' }, box)];
  expect(await keyOf(own)).toBe('usual');
  await call(own, 'setApiKey', { role: 'summarizer', key: 'stored' });
  expect(await keyOf(own)).toBe('stored');
  expect(await keyOf(other)).toBeUndefined();
  expect(await keyOf(await open({ TACIT_SUMMARIZER_KEY: 'explicit' }, box))).toBe('explicit');
  await expect(call(own, 'setApiKey', { role: 'summarizer', key: 'two words' })).rejects.toThrow(/one word/);
  await call(own, 'setApiKey', { role: 'summarizer', key: null });
  expect(await keyOf(own)).toBe('usual');
});

test('has Ollama pull a model, and does not take an error or a broken stream for success', async () => {
  const step = '{"status":"pulling","completed":5,"total":10}\n';
  const bodies = [`${step}{"status":"success"}\n`, `${step}{"error":"no such model"}\n`, step];
  const server = await loopback(() => ({ body: bodies.shift() }));
  const progress = [];
  const workspace = (await open(ollama(server))).as({ onProgress: (update) => progress.push(update) });
  expect(await call(workspace, 'pullOllamaModel', {})).toEqual({ model: 'nomic-embed-text' });
  expect(progress).toMatchObject([{ done: 5, total: 10 }]);
  await expect(call(workspace, 'pullOllamaModel', {})).rejects.toThrow(/no such model/);
  await expect(call(workspace, 'pullOllamaModel', {})).rejects.toThrow(/cut short/);
});
