import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { serve } from '../support/server.js';

const CODE = 'export function total(cart) {\n  return cart.reduce((sum, item) => sum + item.cents, 0);\n}\n';

const fromResult = ({ kind, text, citations }) => [
  kind,
  text,
  citations.map(({ path, start, end, state }) => `${path}:${start}-${end} ${state}`),
];

/** Each surface, as `remember` (giving the id) and `recall` (giving kind, text and citations). */
const SURFACES = {
  async library(box) {
    const memory = await box.open();
    return {
      remember: async (input) => (await memory.remember(input)).id,
      recall: async (query) => (await memory.recall({ query })).results.map(fromResult),
    };
  },
  cli: (box) => ({
    remember: ({ text, kind, citations = [], replaces }) =>
      box.tacit(
        'remember',
        text,
        '--kind',
        kind,
        ...citations.flatMap((place) => ['--cite', place]),
        ...(replaces ? ['--replaces', replaces] : []),
      ).id,
    recall: (query) => box.tacit('recall', query).results.map(fromResult),
  }),
  async mcp(box) {
    const client = await box.mcp();
    const use = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
    const fromCard = ({ kind, text, cites = [] }) => [
      kind,
      text,
      cites.map((cite) => cite.split('\n')[0].replace(/[()]/g, '')),
    ];
    return {
      remember: async (input) => (await use('remember', { ...input, replaces: input.replaces && [input.replaces] })).id,
      recall: async (query) => (await use('recall', { query })).results.map(fromCard),
    };
  },
  async http(box) {
    const { post, request } = await serve(box);
    return {
      remember: async (input) => (await (await post('/api/remember', input)).json()).id,
      recall: async (q) =>
        (await (await request(`/query?${new URLSearchParams({ q })}`)).json()).results.map(fromResult),
    };
  },
};

test.each(Object.keys(SURFACES))('one scenario gives the same results through %s', async (surface) => {
  const box = sandbox({ TACIT_EMBEDDER: 'none' });
  box.write({ 'cart.js': CODE });
  const { remember, recall } = await SURFACES[surface](box);
  await remember({ text: 'Prices are summed in cents.', kind: 'pattern', citations: ['cart.js:1-3'] });
  const replaces = await remember({ text: 'Staging listens on port 3000.', kind: 'context' });
  await remember({ text: 'Staging listens on port 8080.', kind: 'decision', replaces });

  expect(await recall('how are prices summed?')).toEqual([
    ['pattern', 'Prices are summed in cents.', ['cart.js:1-3 valid']],
  ]);
  expect((await recall('staging port 3000'))[0]).toEqual(['decision', 'Staging listens on port 8080.', []]);
  expect(await recall('kubernetes')).toEqual([]);
  box.write({ 'cart.js': `\n\n${CODE.replace('item.cents', 'item.euros')}` });
  expect(await recall('prices')).toEqual([['pattern', 'Prices are summed in cents.', ['cart.js:3-5 changed']]]);
});

test('GET /context gives what the library does', async () => {
  const box = sandbox({ TACIT_EMBEDDER: 'none' });
  const [memory, { request }] = [await box.open(), await serve(box)];
  await memory.remember({ text: 'Webhooks are retried three times with an idempotency key.', time: '2026-01-01' });
  const input = { now: '2026-02-01', budget: 400 };
  const query = 'How are webhooks retried with the idempotency key?';
  const { text } = await (await request(`/context?${new URLSearchParams({ ...input, q: query })}`)).json();
  expect(text).toContain('three times');
  expect(text).toBe((await memory.context({ ...input, query })).text);
});
