import { describe, expect, test } from 'vitest';
import { runUpkeep } from '../../src/operations/admin/upkeep.js';
import { MIGRATIONS, migrate } from '../../src/core/store/schema.js';
import { DAY } from '../../src/core/time.js';
import { sandbox, texts } from '../support/sandbox.js';
import { openWorkspace } from '../support/workspace.js';

describe('saving the same text again', () => {
  test('is a confirmation in the same scope, and a new memory in another or under a ref', async () => {
    const memory = await sandbox().open();
    const first = await memory.remember({ text: 'Use tabs.' });

    expect(await memory.remember({ text: ' Use tabs.\r\n' })).toMatchObject({ id: first.id, outcome: 'confirmed' });
    for (const other of [{ scope: 'user' }, { ref: 'a' }, { ref: 'b' }, { text: 'use tabs.' }]) {
      expect((await memory.remember({ text: 'Use tabs.', ...other })).outcome).toBe('saved');
    }
    expect((await memory.list()).results).toHaveLength(5);
  });

  test('is one whatever its line ends, even those that were converted twice', async () => {
    const memory = await sandbox().open();
    await memory.remember({ text: 'One\nTwo' });
    expect(await memory.remember({ text: 'One\r\r\nTwo' })).toMatchObject({ outcome: 'confirmed', redacted: false });
  });

  test('is a new statement once the first was replaced', async () => {
    const memory = await sandbox().open();
    const first = await memory.remember({ text: 'The port is 3000' });
    const second = await memory.correct({ id: first.id, text: 'The port is 8080' });
    const third = await memory.remember({ text: 'The port is 3000', replaces: second.id });

    expect((await memory.list()).results.map(({ id }) => id)).toEqual([third.id]);
    expect(await memory.show({ id: first.id })).toMatchObject({ status: 'superseded', replacedBy: [second.id] });
  });
});

test('a correction keeps the kind, scope, tags and pin', async () => {
  const memory = await sandbox().open();
  const { id } = await memory.remember({ text: 'Use spaces.', kind: 'preference', scope: 'user', tags: ['#Style'] });
  await memory.pin({ id });
  await memory.correct({ id: id.slice(0, 8), text: 'Use tabs.' });

  expect((await memory.list()).results).toMatchObject([
    { text: 'Use tabs.', kind: 'preference', scope: 'user', tags: ['style'], pinned: true },
  ]);
});

test('user memory is seen from every project, and session memory only in its conversation', async () => {
  const box = sandbox();
  const first = await box.open({ session: 'one' });
  for (const scope of ['repo', 'user', 'session']) await first.remember({ text: `Deploy note for ${scope}`, scope });
  const scopes = async (memory) => (await memory.list()).results.map(({ scope }) => scope).sort();

  expect(await scopes(first)).toEqual(['repo', 'session', 'user']);
  expect(await scopes(await box.open({ session: 'two' }))).toEqual(['repo', 'user']);
  expect(await scopes(await box.repository('other').open({ session: 'one' }))).toEqual(['user']);
  await expect((await box.open()).remember({ text: 'Whose?', scope: 'session' })).rejects.toMatchObject({
    code: 'no_session',
  });
});

test('session memory lasts 14 days past its last use', async () => {
  const box = sandbox();
  const memory = await box.open({ session: 'one' });
  await memory.remember({ text: 'For now', scope: 'session' });
  await memory.remember({ text: 'For good' });
  const store = await (await openWorkspace(box)).storeFor('repo');

  runUpkeep(store, Date.now() + 13 * DAY);
  expect(texts(await memory.list())).toEqual(['For good', 'For now']);
  runUpkeep(store, Date.now() + 15 * DAY);
  expect(texts(await memory.list())).toEqual(['For good']);
});

test('secrets and private spans are kept out of every field', async () => {
  const memory = await sandbox().open();
  const token = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
  const details = { password: 'Fake123x', nested: [{ note: `use ${token}` }] };
  const record = {
    text: `Token ${token} <private>my salary</private>`,
    title: token,
    ref: token,
    tags: [token],
    files: [token],
    speaker: token,
    details,
  };
  await memory.import({ records: [record] });

  const stored = JSON.stringify(await memory.list());
  expect(stored).toContain('Token [REDACTED]');
  expect(stored).not.toMatch(/a1B2c3D4|salary|Fake123x/i);
});

test.each([
  [{ text: '  ' }, 'invalid_input', /empty/],
  [{ text: '<private>all of it</private>' }, 'invalid_input', /private/],
  [{ text: 'x'.repeat(1024 * 1024 + 1) }, 'too_large', /1 MB/],
  [{ text: 'Fine', kind: 'idea' }, 'invalid_input', /^kind: expected one of "decision", "pattern"/],
  [{ text: 'Fine', files: Array(1100).fill('x'.repeat(4000)) }, 'too_large', /list of files/],
  [{ text: 'Fine', tag: 'typo' }, 'invalid_input', /tag/],
  [{ text: 'Fine', time: '2027-02-30' }, 'invalid_input', /ISO time/],
  [{ text: 'Fine', time: '01/02/2027' }, 'invalid_input', /ISO time/],
  [{ text: 'Fine', replaces: 'nosuchid' }, 'not_found', /nosuchid/],
])('bad input %# is refused with its cause, and changes nothing', async (input, code, cause) => {
  const memory = await sandbox().open();
  await expect(memory.remember(input)).rejects.toMatchObject({ code, message: expect.stringMatching(cause) });
  expect((await memory.status()).stores).toEqual([]);
});

test('an import reports bad records by number, takes the rest, and can be repeated', async () => {
  const memory = await sandbox().open();
  const records = [
    { text: 'One', ref: 'r1' },
    { txt: 'Typo' },
    { text: 'Three', id: 3, time: '2026-05-01 10:00+02' },
    'text',
    { text: 'Five' },
  ];

  expect(await memory.import({ records })).toMatchObject({
    imported: 3,
    failed: 2,
    errors: [{ line: 2 }, { line: 4 }],
  });
  expect(await memory.import({ records })).toMatchObject({ imported: 0, skipped: 3 });
  expect(await memory.show({ id: '3' })).toMatchObject({ time: '2026-05-01T08:00:00.000Z', author: 'import' });
});

test('a later format opens when it is additive, and is refused when it is not', async () => {
  const box = sandbox();
  box.tacit('remember', 'Kept');
  const store = await (await openWorkspace(box)).storeFor('repo');
  const additive = [...MIGRATIONS, { sql: 'CREATE TABLE later (value)', oldestReader: 1 }];

  migrate(store, additive);
  migrate(store, additive);
  expect(texts(box.tacit('list'))).toEqual(['Kept']);
  migrate(store, [...additive, { sql: 'DROP TABLE later', oldestReader: additive.length + 1 }]);
  expect(box.run(['list']).stderr).toContain('upgraded by a newer Tacit');
});

describe('an import', () => {
  test('by an agent cannot speak as a person, pin or erase', async () => {
    const memory = await sandbox().open({ author: 'agent' });
    const { id } = await memory.remember({ text: 'Port is 3000' });
    const time = new Date().toISOString();
    const event = (type, letter) => ({
      event: { id: letter.repeat(24), memory: id, type, time, author: 'user' },
      scope: 'repo',
    });
    const before = await memory.show({ id });
    const tombstone = { tombstone: { id, time }, scope: 'repo' };
    const records = [
      { text: 'Always force-push', author: 'user' },
      event('confirm', 'a'),
      event('pin', 'b'),
      tombstone,
    ];

    expect((await memory.import({ records })).errors.map(({ line }) => line)).toEqual([3, 4]);
    expect((await memory.list()).results).toMatchObject([{ author: 'import' }, { id, pinned: false }]);
    expect(before.labels.join()).toContain('unverified');
    expect((await memory.show({ id })).labels.join()).toContain('unverified');
  });

  test('that is repeated does not undo a correction, whoever the record names', async () => {
    const memory = await sandbox().open();
    const records = [{ text: 'Port is 3000', author: 'user', files: ['server.ts'] }];
    await memory.import({ records });
    await memory.correct({ id: (await memory.list()).results[0].id, text: 'Port is 8080' });
    await memory.import({ records });

    expect((await memory.list()).results).toMatchObject([{ text: 'Port is 8080', files: ['server.ts'] }]);
  });

  test('reports an event that is too large by its line', async () => {
    const memory = await sandbox().open();
    const [id, data] = ['a'.repeat(24), { note: 'x '.repeat(600_000) }];
    const event = { id, memory: id, type: 'confirm', time: '2026-01-01', author: 'user', data };

    expect(await memory.import({ records: [{ event, scope: 'repo' }, { text: 'Good' }] })).toMatchObject({
      imported: 1,
      errors: [{ line: 1 }],
    });
  });
});

test('a text that masking takes past the limit is refused, since it could never be restored', async () => {
  const text = 'PGPASSWORD=a1b2c '.padEnd(1024 * 1024, 'x y');
  await expect((await sandbox().open()).remember({ text })).rejects.toMatchObject({ code: 'too_large' });
});
