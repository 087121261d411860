import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entitiesOf } from '../../src/core/search/entities.js';
import { texts } from '../support/sandbox.js';
import { storeWith } from './support.js';

const mentions = (text) =>
  entitiesOf({ text, tags: [], files: [], citations: [] }).map(({ type, name }) => `${type} ${name}`);

const RECORDS = [
  {
    ref: 'charge',
    text: 'Webhooks charged customers twice in handlePayment.',
    files: ['src/pay/hook.ts'],
    tags: ['billing'],
  },
  { ref: 'key', text: 'Keep an idempotency key for a day.', files: ['src/pay/hook.ts'] },
  { ref: 'slow', text: '`handlePayment` is slow with Redis down.' },
  { ref: 'vat', text: 'Invoices show VAT.', tags: ['billing'], files: ['src/pay/invoice.ts'] },
  { ref: 'new', text: 'Invoices show the tax of each line.', replaces: ['vat'] },
];

test('files, symbols and names are read from a text', async () => {
  expect(mentions('Then `retry` and parse_args() in src/a/b.py call getUser for Stripe, see OC-12 and JWT.')).toEqual([
    ...['symbol retry', 'symbol parse_args', 'file src/a/b.py', 'symbol getUser'],
    ...['name Stripe', 'name OC-12', 'name JWT'],
  ]);
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'aB_/.`( )-#1'), size: 'large' }), (text) => {
      for (const mention of mentions(text)) expect(text).toContain(mention.split(' ')[1]);
    }),
    { seed: 4 },
  );
});

test('recall brings in a linked memory that shares no word with the query, but never volunteers it', async () => {
  const { recall, offered } = await storeWith(RECORDS.slice(0, 2));
  const { results } = await recall('customers charged twice', { explain: true });
  expect(results.map(({ ref }) => ref)).toEqual(['charge', 'key']);
  expect(results[1].explanation.via).toBe('src/pay/hook.ts');
  expect(await offered('customers charged twice')).toEqual([RECORDS[0].text]);
});

test('a note is not brought in merely for being saved in the same conversation', async () => {
  const { ask } = await storeWith(['Use tabs.', 'The gateway times out.'].map((text) => ({ text, session: 'one' })));
  expect(await ask('tabs')).toEqual(['Use tabs.']);
});

test.each([
  ['charge', ['key', 'slow', 'vat']],
  ['src/pay/hook.ts', ['charge', 'key']],
  ['src/pay/hook.ts:10-20', ['charge', 'key']],
  ['hook.ts', ['charge', 'key']],
  ['src/pay', ['charge', 'key', 'vat']],
  ['handlePayment()', ['charge', 'slow']],
  ['#billing', ['charge', 'vat']],
  ['redis', ['slow']],
  ['file:src/pay/invoice.ts', ['vat']],
  ['new', ['vat']],
  ['nothing/here.ts', []],
])('related %s', async (target, refs) => {
  const { memory } = await storeWith(RECORDS);
  expect((await memory.related({ target })).results.map(({ ref }) => ref).sort()).toEqual(refs);
});

test('a neighbourhood is a closed graph', async () => {
  const { memory, box } = await storeWith(RECORDS);
  const { nodes, edges } = await memory.related({ target: 'vat' });
  const label = (id) => nodes.find((node) => node.id === id).label;
  expect(edges.map(({ from, type, to }) => `${label(from)} ${type} ${label(to)}`).sort()).toEqual([
    'Invoices show VAT. about billing',
    'Invoices show the tax of each line. replaces Invoices show VAT.',
    'Webhooks charged customers twice in handlePayment. about billing',
  ]);
  expect(box.run(['related', 'redis']).stdout).toContain('linked: name redis');
});

test('a forgotten memory leaves the graph, and a path outside the project is refused', async () => {
  const { memory } = await storeWith(RECORDS);
  await memory.forget({ id: 'slow' });
  expect(texts(await memory.related({ target: 'redis' }))).toEqual([]);
  await expect(memory.related({ target: '../outside.txt' })).rejects.toMatchObject({ code: 'not_permitted' });
});

test('a task in a neighbourhood is labelled with its title', async () => {
  const { memory } = await storeWith([]);
  await memory.startTask({ title: 'Speed up exports' });
  const { id } = await memory.remember({ text: 'rows are streamed' });
  const { nodes } = await memory.related({ target: id });
  expect(nodes.find(({ type }) => type === 'task').label).toBe('Speed up exports');
});

test('the root folder is related to every file', async () => {
  const { memory } = await storeWith([{ text: 'rows are streamed', files: ['src/export.ts'] }]);
  expect(texts(await memory.related({ target: '.' }))).toEqual(['rows are streamed']);
});
