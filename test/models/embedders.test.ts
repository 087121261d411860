import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commandEmbedder } from '../../src/adapters/embedders/command-embedder.js';
import { ollamaEmbedder, openAiEmbedder } from '../../src/adapters/embedders/http-embedders.js';
import { retryAfterMs } from '../../src/adapters/embedders/retry-after.js';
import { unitVector } from '../../src/core/embedding/unit-vector.js';
import { embedderSuite } from './embedder-suite.js';
import { loopback, wordVector } from './loopback.js';

const settings = { model: 'stand-in', timeoutMs: 60_000 };
const ollamaServer = () => loopback(({ body }) => ({ body: { embeddings: body.input.map(wordVector) } }));
const openAiServer = () =>
  loopback(({ body }) => ({
    body: { data: body.input.map((text, index) => ({ index, embedding: wordVector(text) })).reverse() },
  }));

const script = (source) => `"${process.execPath}" -e "eval(atob('${btoa(source)}'))"`;
const printing = (output) =>
  commandEmbedder({ ...settings, command: script(`console.log(${JSON.stringify(output)})`) });

describe('Ollama', () => {
  embedderSuite(async () => ollamaEmbedder({ ...settings, url: (await ollamaServer()).url }));

  test('posts the model and the texts to /api/embed', async () => {
    const { url, requests } = await ollamaServer();
    await ollamaEmbedder({ ...settings, url: `${url}/` }).embed(['one']);
    expect(requests).toMatchObject([{ path: '/api/embed', body: { model: 'stand-in', input: ['one'] } }]);
    expect(requests[0].headers.authorization).toBeUndefined();
  });
});

describe('OpenAI-compatible', () => {
  embedderSuite(async () => openAiEmbedder({ ...settings, url: (await openAiServer()).url }));

  test('sends batches with the key, and keeps the order', async () => {
    const { url, requests } = await openAiServer();
    const texts = Array.from({ length: 40 }, (_, index) => `text ${index}`);
    const vectors = await openAiEmbedder({ ...settings, url: `${url}/v1?version=2`, apiKey: 'letmein' }).embed(texts);
    expect(vectors).toEqual(texts.map((text) => unitVector(wordVector(text))));
    expect(requests.map(({ body }) => body.input.length)).toEqual([32, 8]);
    expect(requests[0]).toMatchObject({
      path: '/v1/embeddings?version=2',
      headers: { authorization: 'Bearer letmein' },
    });
  });

  test.each([
    [{ status: 401, body: { error: 'Wrong key: letmein' } }, /HTTP 401.*Wrong key: \[key\]/],
    [{ body: '<html>' }, /did not answer with JSON/],
    [{ body: null }, /one list of numbers for each text/],
    [{ body: { data: [{ embedding: [1] }] } }, /one list of numbers for each text/],
    [{ body: { data: [{ embedding: [1] }, { embedding: [1, 2] }] } }, /different lengths/],
    [{ body: { data: [{ embedding: [0] }, { embedding: [1] }] } }, /zero/],
    [{ status: 307, headers: { location: '/elsewhere' }, body: '' }, /redirect/],
  ])('names the cause when the answer is %j', async (reply, message) => {
    const { url } = await loopback(() => reply);
    await expect(openAiEmbedder({ ...settings, url, apiKey: 'letmein' }).embed(['a', 'b'])).rejects.toThrow(message);
  });

  test('shortens only a text that the server finds too long, and gives up if it refuses any', async () => {
    let most = 300;
    const { url } = await loopback(({ body: { input } }) =>
      input.some((text) => text.length > most)
        ? { status: 400, body: { error: 'the input length exceeds the context length' } }
        : { body: { data: input.map((text) => ({ embedding: [text.length, 1] })) } },
    );
    const embedder = openAiEmbedder({ ...settings, url });
    expect(await embedder.embed([200, 1000, 300].map((length) => 'a'.repeat(length)))).toEqual(
      [200, 250, 300].map((length) => unitVector([length, 1])),
    );
    most = 0;
    await expect(embedder.embed(['a'.repeat(1000)])).rejects.toThrow(/context length/);
  });

  test('waits out a short rate limit, and passes a long one on', async () => {
    const limited = (headers) => ({ status: 429, headers, body: {} });
    const replies = [
      limited({ 'retry-after-ms': '20', 'retry-after': '100' }),
      { body: { data: [{ embedding: [1] }] } },
      limited({ 'retry-after': '100' }),
    ];
    const embedder = openAiEmbedder({ ...settings, url: (await loopback(() => replies.shift())).url });
    expect(await embedder.embed(['a'])).toHaveLength(1);
    await expect(embedder.embed(['a'])).rejects.toMatchObject({ code: 'unavailable', waitMs: 100_000 });
  });

  test('reads Retry-After as seconds or as a date, and anything else as no wait or a real one', async () => {
    const waitOf = (value) => retryAfterMs(new Headers({ 'retry-after': value }));
    const property = fc.property(fc.integer({ min: 100, max: 1e6 }), fc.string(), (seconds, junk) => {
      expect(waitOf(`${seconds}`)).toBe(seconds * 1000);
      expect(waitOf(new Date(Date.now() + seconds * 1000).toUTCString()) / 1000).toBeCloseTo(seconds, -2);
      expect(waitOf(junk) ?? 1).toBeGreaterThan(0);
    });
    await fc.assert(property, { seed: 1 });
  });

  test('gives up on a server that hangs, and reports one that is down', async () => {
    const { url, close } = await loopback(() => undefined);
    await expect(openAiEmbedder({ ...settings, url, timeoutMs: 50 }).embed(['a'])).rejects.toThrow(/within 50 ms/);
    await close();
    await expect(openAiEmbedder({ ...settings, url }).embed(['a'])).rejects.toMatchObject({ code: 'unavailable' });
  });
});

describe('command', () => {
  const command = script(`console.log(JSON.stringify((${wordVector})(JSON.parse(fs.readFileSync(0)).text)))`);
  embedderSuite(() => commandEmbedder({ ...settings, command }));

  test('takes an object with an embedding', async () => {
    expect(await printing('{"embedding": [0, 2]}').embed(['a'])).toEqual([Float32Array.of(0, 1)]);
  });

  test('is another vector space under another command or model', () => {
    const ids = [{ command }, { command: 'other' }, { command, model: 'other' }].map(
      (options) => commandEmbedder({ ...settings, ...options }).id,
    );
    expect(new Set(ids).size).toBe(3);
  });

  test.each([
    ['console.error("no GPU"); process.exit(3)', /code 3: no GPU/],
    ['console.log("loading")', /did not answer with JSON/],
    ['console.log(JSON.stringify(["1"]))', /list of numbers/],
    ['console.log("1".repeat(3e6))', /more than 1 MB/],
  ])('names the cause when it runs %s', async (source, message) => {
    await expect(commandEmbedder({ ...settings, command: script(source) }).embed(['a'])).rejects.toThrow(message);
  });

  test('times out', async () => {
    const embedder = commandEmbedder({ command: script('setInterval(() => {}, 1000)'), timeoutMs: 50 });
    await expect(embedder.embed(['a'])).rejects.toThrow(/within 50 ms/);
  });

  test('ends the program behind the shell when it is closed', async () => {
    const { url, requests } = await loopback(() => ({ body: '' }));
    const calling = script(`setInterval(() => http.get('${url}'), 20)`);
    const embedder = commandEmbedder({ ...settings, command: `${calling} && echo done` });
    const failure = embedder.embed(['a']).catch((error) => error);
    await expect.poll(() => requests.length, { timeout: 30_000 }).toBeGreaterThan(0);
    await embedder.close();
    expect(await failure).toMatchObject({ code: 'unavailable' });
    await sleep(200);
    const seen = requests.length;
    await sleep(200);
    expect(requests).toHaveLength(seen);
  });
});
