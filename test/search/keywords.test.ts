import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { datesIn } from '../../src/core/search/dates.js';
import { asWritten, passagesOf } from '../../src/core/search/passages.js';
import { termsOf } from '../../src/core/search/terms.js';
import { texts } from '../support/sandbox.js';
import { NOW, storeWith } from './support.js';

const seeded = { seed: 4, numRuns: 200 };
const anyText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc
    .array(fc.constantFrom(...'aB1 _.-"*:()^+#\n缓ク', 'AND', 'NEAR', 'last week', 'in May', '3.1'))
    .map((parts) => parts.join('')),
);

test('any text is searched as words', async () => {
  const cases = [
    ['status: done', 'A ticket with status: done is archived.'],
    ['timeout "error', 'The gateway raises a timeout error after a minute.'],
    ['retry OR', 'Retry twice.'],
    ["don't", "Don't squash."],
    ['C++ "quoted', 'The C++ bindings are generated.'],
    ['C#', 'The C# client is frozen.'],
    ['foo-bar AND (', 'The foo-bar package is vendored.'],
    ['a/b', 'Run an a/b trial.'],
    ['db', 'The db is small.'],
    ['get user by id', 'getUserById returns null for deleted accounts.'],
    ['max_pool_size', 'Raise maxPoolSize under load.'],
    ['OC-41252', 'OC-41252 is the invoice leak.'],
    ['3.11.2', 'Pinned to v3.11.2 of the compiler.'],
    ['session.ts', 'Look in src/auth/session.ts first.'],
    ['resume parser', 'The résumé upload is slow.'],
    ['миграции', 'Миграции запускаются вручную.'],
    ['サンドボックス', 'サンドボックス修正テスト'],
    ['缓存', '商品目录的缓存十分钟后过期'],
    ['商品目录的缓存多久过期？', '商品目录的缓存十分钟后过期'],
    ['锁', '数据库锁会超时'],
    ['authenticaton', 'Authentication goes through the proxy.'],
    ['postgres', 'We picked PostgreSQL.'],
  ];
  const decoys = ['OC-41253 is the login loop.', 'The C compiler is clang.', 'Stay on 3.12.2 of the linter.'];
  const { ask } = await storeWith([...new Set(cases.map(([, text]) => text)), ...decoys]);
  for (const [query, text] of cases) expect([query, (await ask(query))[0]]).toEqual([query, text]);
});

test('no text breaks saving, searching or forgetting', async () => {
  const { memory, recall, box } = await storeWith([]);
  await fc.assert(
    fc.property(anyText, async (text) => {
      const word = `marker${text.length}x`;
      const { id } = await memory.remember({ text: `${word} ${text.replaceAll('\0', '').toWellFormed()}` });
      await recall(text);
      expect((await recall(word)).results.map((result) => result.id)).toContain(id);
      await memory.forget({ id });
      expect(texts(await recall(word))).toEqual([]);
    }),
    { ...seeded, numRuns: 40 },
  );
  expect(box.run(['doctor']).stdout).toContain('every page is intact');
});

test('a term never holds a character that the index would split at or read as syntax', async () => {
  await fc.assert(
    fc.property(anyText, (text) => {
      for (const term of termsOf(text)) expect(term).toMatch(/^[a-z\d\u0080-\uffff]+$/);
    }),
    seeded,
  );
});

test('passages are short and lose no character', async () => {
  const prose = fc.array(fc.oneof(fc.lorem(), fc.constantFrom('.', '\n\n', '\r\n', '。', 'x'.repeat(700))), {
    size: 'large',
  });
  await fc.assert(
    fc.property(prose, (parts) => {
      const passages = passagesOf(parts.join(' '));
      expect(passages.join('').replace(/\s/g, '')).toBe(parts.join('').replace(/\s/g, ''));
      for (const [at, passage] of passages.entries()) {
        expect(passage.length).toBeLessThan(700);
        expect(asWritten(parts.join(' '), passages, at).replace(/\s/g, '')).toBe(passage.replace(/\s/g, ''));
      }
    }),
    seeded,
  );
});

test('a long text is found by a passage, and the passage is given', async () => {
  const filler = 'The committee met and went through its usual agenda without surprises.\n\n'.repeat(300);
  const { recall, memory } = await storeWith([`${filler}The zebra crossing widget\nneeds a polyfill.\n\n${filler}`]);
  const [found] = (await recall('which widget needs a polyfill?')).results;
  expect(found.passage).toContain('zebra crossing');
  expect(found.passage.length).toBeLessThan(500);
  expect((await memory.context({ query: 'zebra crossing widget polyfill' })).text).toContain('zebra crossing');
});

test('a commit is found by its short hash and by its author', async () => {
  const sha = '4f9c2e1ab07d4c3e8f5a6b7c8d9e0f1a2b3c4d5e';
  const { ask } = await storeWith([
    { kind: 'commit', ref: sha, text: 'Tidy up', details: { sha, author: 'Release Bot' } },
  ]);
  for (const query of ['4f9c2e1', sha, 'release bot']) expect(await ask(query)).toEqual(['Tidy up']);
});

test.each(['a.', 'aB', '缓', '\n ', 'not ', 'x'])(
  'the largest memory and query, made of "%s", are handled',
  async (unit) => {
    const { ask } = await storeWith([`needle ${unit.repeat(1_000_000 / Buffer.byteLength(unit) - 9)} end`]);
    expect(await ask('needle')).toHaveLength(1);
    await expect(ask(unit.repeat(100_000 / Buffer.byteLength(unit)))).resolves.toBeInstanceOf(Array);
  },
);

test('filters apply before the best are chosen', async () => {
  const commits = Array.from({ length: 300 }, (_, n) => ({ kind: 'commit', ref: `c${n}`, text: `Fix timeout ${n}` }));
  const bug = {
    kind: 'bug',
    tags: ['net'],
    files: ['src/net/pool.ts'],
    text: 'Under load the pool sometimes hits a timeout on start.',
  };
  const { ask } = await storeWith([bug, ...commits]);
  for (const filter of [{ kind: 'bug' }, { tag: 'net' }, { file: 'src/net' }])
    expect(await ask('timeout', filter)).toEqual([bug.text]);
  expect(await ask('timeout', { since: '2030-01-01' })).toEqual([]);
});

test("one conversation never sees another's session memory", async () => {
  const { box, ask } = await storeWith([{ text: 'The importer is slow.', files: ['a.ts'] }]);
  const [mine, theirs] = [await box.open({ session: 'one' }), await box.open({ session: 'two' })];
  await mine.remember({ text: 'Scratch: importer hunch', scope: 'session', files: ['a.ts'] });
  expect(texts(await mine.recall({ query: 'importer' }))).toHaveLength(2);
  expect(texts(await theirs.recall({ query: 'importer' }))).toEqual(['The importer is slow.']);
  expect(texts(await theirs.related({ target: 'a.ts' }))).toEqual(['The importer is slow.']);
  expect(await ask('hunch')).toEqual([]);
});

test('a scope keeps to its own memories, in recall and in a list', async () => {
  const { box } = await storeWith([]);
  const [mine, theirs] = [await box.open({ session: 'one' }), await box.open({ session: 'two' })];
  await theirs.remember({ text: 'The importer is theirs.', scope: 'session' });
  const kept = { session: 'The importer hangs.', repo: 'The importer reads CSV.', user: 'Write an importer in Go.' };
  for (const [scope, text] of Object.entries(kept)) await mine.remember({ text, scope });
  for (const [scope, text] of Object.entries(kept)) {
    expect(texts(await mine.recall({ query: 'importer', scope }))).toEqual([text]);
    expect(texts(await mine.list({ scope, limit: 1 }))).toEqual([text]);
  }
});

test('a long-lived process sees what another saves and forgets', async () => {
  const { box, ask } = await storeWith(Array.from({ length: 150 }, (_, n) => `Widget number ${n} is blue.`));
  expect(await ask('widget')).toHaveLength(3);
  const { id } = box.tacit('remember', 'Widget');
  expect((await ask('widget'))[0]).toBe('Widget');
  box.tacit('forget', id, '--yes');
  expect(await ask('widget')).not.toContain('Widget');
});

describe('dates', () => {
  const now = Date.parse(NOW);
  const covers = async (query, day) => {
    const time = new Date(`${day}T12:00`).getTime();
    return (await datesIn(query, now)).periods.some(({ start, end }) => start <= time && time <= end);
  };

  test.each([
    ['what broke yesterday', '2026-06-16', '2026-06-14'],
    ['what did we decide last week?', '2026-06-09', '2026-06-16'],
    ['what did we do this week', '2026-06-15', '2026-06-10'],
    ['the outage 3 days ago', '2026-06-14', '2026-06-16'],
    ['the bug from last Friday', '2026-06-12', '2026-06-10'],
    ['the call on Friday', '2026-06-12', '2026-06-10'],
    ['changes in March', '2026-03-30', '2026-04-02'],
    ['changes in November', '2025-11-02', '2026-06-02'],
    ['changes in March 2024', '2024-03-02', '2026-03-02'],
    ['what happened last month', '2026-05-02', '2026-06-10'],
    ['fixes in the last 10 days', '2026-06-15', '2026-06-01'],
    ['fixes since April', '2026-06-01', '2026-03-20'],
    ['decisions in 2024', '2024-08-01', '2025-02-01'],
    ['the deploy of 2026-02-03', '2026-02-03', '2026-02-05'],
  ])('%s', async (query, inside, outside) => {
    expect([await covers(query, inside), await covers(query, outside)]).toEqual([true, false]);
  });

  test.each(['this may break', 'upgrade to 3.1', 'retry after a second', 'now use port 2024', 'sat solver'])(
    'none in "%s"',
    async (query) => {
      expect((await datesIn(query, now)).periods).toEqual([]);
    },
  );

  test('every period is in order and begins in the past', async () => {
    await fc.assert(
      fc.property(anyText, async (text) => {
        for (const { start, end } of (await datesIn(text, now)).periods)
          expect(start).toBeLessThanOrEqual(Math.min(end, now));
      }),
      seeded,
    );
  });
});
