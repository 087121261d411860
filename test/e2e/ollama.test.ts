import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ollamaEmbedder, openAiEmbedder } from '../../src/adapters/embedders/http-embedders.js';
import { fetchLocalModel } from '../../src/adapters/embedders/local/fetch-model.js';
import { localEmbedder } from '../../src/adapters/embedders/local/local-embedder.js';
import { listModels } from '../../src/adapters/embedders/ollama-library.js';
import { hostedModel } from '../../src/adapters/summarizers/hosted-model.js';
import { summarize } from '../../src/core/summaries/summarize.js';
import { cosine, embedderSuite } from '../models/embedder-suite.js';
import { startOllama } from '../models/ollama-server.js';
import { toolsFolder } from '../support/tools.js';

let ollama;
beforeAll(async () => {
  ollama = await startOllama();
});
afterAll(() => ollama?.stop());

const settings = { model: 'minilm', timeoutMs: 100_000 };

describe('its own API', () => embedderSuite(() => ollamaEmbedder({ ...settings, url: ollama.url })));
describe('its OpenAI API', () => embedderSuite(() => openAiEmbedder({ ...settings, url: `${ollama.url}/v1` })));

test('lists its models', async () => {
  expect(await listModels(ollama.url)).toContain('minilm:latest');
});

test('says that a model is not there', async () => {
  const embedder = ollamaEmbedder({ ...settings, url: ollama.url, model: 'absent' });
  await expect(embedder.embed(['a'])).rejects.toThrow(/404.*not found/);
});

test('agrees with the local embedder, which runs the same model quantized', async () => {
  const models = toolsFolder('models');
  await fetchLocalModel({ models });
  const texts = ['Webhook retries charged customers twice; see chargeCard() in src/billing.ts.'];
  const [ours] = await localEmbedder({ models }).embed(texts);
  const [theirs] = await ollamaEmbedder({ ...settings, url: ollama.url }).embed(texts);
  expect(cosine(ours, theirs)).toBeGreaterThan(0.97);
});

test('a small real model writes a summary', { timeout: 600_000 }, async ({ signal }) => {
  const turns = [
    { speaker: 'user', text: 'We cannot revoke JWT tokens. Should sessions move to Redis?' },
    { speaker: 'assistant', text: 'Yes. We drop JWT and keep sessions in Redis, with a lifetime of 12 hours.' },
  ];
  const { summary } = await summarize(hostedModel({ provider: 'ollama', model: 'smollm', url: ollama.url }), {
    turns,
    signal,
  });
  expect(JSON.stringify(summary)).toMatch(/redis|jwt|session/i);
});
