// The fixtures were written by format 1 and never change: every later release must open them whole.
import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { connectTo } from '../support/writers.js';

const FIXTURES = resolve('test/fixtures/format-1');
const TACIT_KEY = 'format one fixture';

const recordsIn = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function withOldStore() {
  const box = sandbox({ TACIT_KEY, TACIT_STORE: 'repo' });
  cpSync(join(FIXTURES, 'store'), join(box.cwd, '.tacit'), { recursive: true });
  return box;
}

function withOldBundle() {
  const box = sandbox({ TACIT_KEY });
  box.tacit('import', join(FIXTURES, 'bundle.tacit'));
  return box;
}

test.each([
  ['store', withOldStore],
  ['bundle', withOldBundle],
])('a %s of format 1 opens whole', async (_, open) => {
  const box = open();
  box.write({
    'src/money.ts':
      '// Moved down.\n\nexport function toCents(amount: number) {\n  return Math.round(amount * 100);\n}\n',
  });
  const memory = await box.open();
  await memory.exportFile({ file: join(box.root, 'now.jsonl'), plain: true });

  expect(recordsIn(join(box.root, 'now.jsonl'))).toMatchObject(recordsIn(join(FIXTURES, 'records.jsonl')));
  expect((await memory.recall({ query: 'how are prices stored' })).results[0]).toMatchObject({
    text: 'Prices are stored in cents',
    pinned: true,
    citations: [{ path: 'src/money.ts', start: 3, end: 5, state: 'valid' }],
  });
  expect((await memory.recall({ query: '缓存' })).results).toHaveLength(1);
  expect((await memory.readFile({ path: '/memories/repo/plan.md' })).text).toBe('# Plan\nShip it\n');
  expect(await memory.import({ records: [{ ref: 'forgotten', text: 'Back again' }] })).toMatchObject({ imported: 0 });
});

test('a migrated store has the tables of a new one', () => {
  const schemaOf = (box) => {
    const connection = connectTo(box);
    const rows = connection.prepare('SELECT sql FROM sqlite_schema ORDER BY name').pluck().all();
    connection.close();
    return rows.map((sql) => sql?.replace(/--.*/g, '').replace(/\s+/g, ' '));
  };
  expect(schemaOf(withOldStore())).toEqual(schemaOf(sandbox()));
});
