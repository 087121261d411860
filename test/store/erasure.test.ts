import { copyFileSync, cpSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder, sandbox, texts } from '../support/sandbox.js';
import { databaseOf, rawKeyOf } from '../support/writers.js';

const Database = createRequire(import.meta.url)('better-sqlite3-multiple-ciphers');

/** Decrypts every page, free ones too, as someone with the key could. */
function decrypted(box, file) {
  const copy = join(box.root, 'decrypted.db');
  copyFileSync(file, copy);
  const connection = new Database(copy);
  connection.exec(`PRAGMA cipher = 'chacha20'; PRAGMA key = 'raw:${rawKeyOf(box)}'; PRAGMA journal_mode = DELETE`);
  const free = connection.pragma('freelist_count', { simple: true });
  const bytes = connection.serialize();
  connection.close();
  return { free, text: bytes.toString('latin1') };
}

test('forgetting erases from tables, indexes, free pages, the log and backups, with another process attached', async () => {
  const box = sandbox();
  const attached = await box.open();
  await attached.import({ records: [...Array(50).keys()].map((number) => ({ text: `Ordinary note ${number}` })) });
  const { id } = await attached.remember({
    text: `The codename is zqxjkvw. ${'Padding zqxjkvw. '.repeat(3000)}`,
    tags: ['zqxjkvw'],
  });
  await attached.doctor();
  const file = databaseOf(box);
  const backup = filesUnder(join(dirname(file), 'backups')).find((name) => name.endsWith('.db'));
  expect(decrypted(box, backup).text).toContain('zqxjkvw');

  const draft = join(dirname(backup), 'draft-of-a-killed-backup');
  copyFileSync(backup, draft);
  box.tacit('forget', id, '--yes');
  expect(existsSync(draft)).toBe(false);

  expect(statSync(`${file}-wal`).size).toBe(0);
  expect(decrypted(box, file).free).toBeGreaterThan(0);
  for (const copy of [file, backup]) expect(decrypted(box, copy).text.includes('qxjkvw')).toBe(false);
  expect(texts(await attached.recall({ query: 'codename zqxjkvw' }))).toEqual([]);
});

const codenames = [...Array(300).keys()].map((number) => ({
  ref: `note-${number}`,
  text: `Codename x${number}zqxjkvw`,
}));

test('forgetting many at once leaves none of their words, also in an index that has been merged before', async () => {
  const box = sandbox();
  const memory = await box.open();
  await memory.import({ records: codenames });
  // Each of these adds a level to the index.
  for (const number of [0, 1, 2, 3])
    await memory.forget({ id: (await memory.remember({ text: `Earlier thing ${number}` })).id });
  expect(decrypted(box, databaseOf(box)).text).toContain('qxjkvw');
  await memory.forget({ id: codenames.map(({ ref }) => ref) });
  expect(decrypted(box, databaseOf(box)).text.match(/qxjkvw/)).toBeNull();
});

test('pruning many at once leaves none of their words, keeps the rest searchable, and a later forget still erases', async () => {
  const box = sandbox();
  const memory = await box.open();
  await memory.import({ records: codenames.map((record) => ({ ...record, kind: 'commit' })) });
  const { id } = await memory.remember({ text: 'The other codename is wvkjxqz.' });
  await memory.prune({ max: 1 });
  expect(texts(await memory.recall({ query: 'codename' }))).toEqual(['The other codename is wvkjxqz.']);
  await memory.forget({ id });
  expect(decrypted(box, databaseOf(box)).text.match(/qxjkvw|vkjxqz/)).toBeNull();
});

test('forgetting removes an old copy that a move left behind', () => {
  const box = sandbox();
  const { id } = box.tacit('remember', 'To be forgotten');
  const folder = dirname(databaseOf(box));
  cpSync(folder, join(box.root, 'copy'), { recursive: true, filter: (path) => !path.endsWith('store.json') });
  box.tacit('config', 'set', 'store', 'repo', '--project');
  renameSync(join(box.root, 'copy'), folder);
  box.tacit('forget', id, '--yes');
  expect(existsSync(folder)).toBe(false);
});

test('a process that stays open sees a clearing, and what is restored', async () => {
  const box = sandbox();
  const memory = await box.open();
  const files = Array.from({ length: 100_000 }, (_, number) => `src/${number}.ts`);
  await memory.import({ records: [...codenames, { text: 'Every file was moved.', files }] });
  const found = async () => texts(await memory.recall({ query: 'moved', file: 'src/99999.ts' }));
  expect(await found()).toEqual(['Every file was moved.']);
  box.tacit('clear', '--yes');
  expect(await found()).toEqual([]);
  box.tacit('restore');
  expect(await found()).toEqual(['Every file was moved.']);
});

test('a forgotten record does not come back through an import', async () => {
  const memory = await sandbox().open();
  const records = [{ ref: 'note-1', text: 'To be forgotten' }];
  await memory.import({ records });
  await memory.forget({ id: 'note-1' });

  expect(await memory.import({ records })).toMatchObject({ imported: 0, skipped: 1 });
});

test('clear needs confirmation, and restore merges the trash with what came since', () => {
  const box = sandbox();
  const { id } = box.tacit('remember', 'Before clearing', '--tag', 'kept');
  box.tacit('remember', 'Mine everywhere', '--scope', 'user');
  box.tacit('pin', id);

  expect(box.run(['clear']).stderr).toContain('--yes');
  expect(box.tacit('clear', '--yes')).toEqual({ cleared: 1 });
  expect(texts(box.tacit('recall', 'before clearing'))).toEqual([]);
  box.tacit('remember', 'Afterwards');

  expect(box.tacit('restore')).toEqual({ restored: 1 });
  expect(texts(box.tacit('list'))).toEqual(['Afterwards', 'Mine everywhere', 'Before clearing']);
  expect(box.tacit('show', id)).toMatchObject({ pinned: true, tags: ['kept'] });
});

test('forgetting reaches the trash', () => {
  const box = sandbox();
  const { id } = box.tacit('remember', 'In the trash');
  box.tacit('clear', '--yes');
  box.tacit('forget', id.slice(0, 8), '--yes');

  expect(box.tacit('restore')).toEqual({ restored: 0 });
});

test("destroy removes the project's data and key, and spares the user's", () => {
  const box = sandbox();
  box.tacit('remember', 'Of the project');
  box.tacit('remember', 'Of the user', '--scope', 'user');
  const { folder, slots } = box.tacit('key');
  const keyFile = slots[0].place.replace('the key file ', '');
  expect(readFileSync(keyFile, 'utf8')).toMatch(/^tacit-key-[0-9a-f]{64}\n$/);

  box.tacit('destroy', '--yes');

  expect([folder, keyFile].filter(existsSync)).toEqual([]);
  expect(texts(box.tacit('list'))).toEqual(['Of the user']);
});
