import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesUnder, sandbox, texts } from '../support/sandbox.js';
import { openWorkspace } from '../support/workspace.js';
import { connectTo, databaseOf } from '../support/writers.js';
import { gitBackend, syncAll, team } from '../team/team.js';

const PAGE = 4096;

function flipBytes(file, offsets) {
  const bytes = readFileSync(file);
  for (const offset of offsets) bytes[offset] ^= 1;
  writeFileSync(file, bytes);
}

function pagesOf(box, table) {
  const connection = connectTo(box);
  const pages = connection
    .prepare(`SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path`)
    .pluck()
    .all(table);
  connection.close();
  return pages.map((page) => (page - 1) * PAGE + 1000);
}

const snapshot = (folder) => filesUnder(folder).map((file) => [file, readFileSync(file, 'base64')]);

describe('an unreadable store is an error that names the cause, and is left as it is', () => {
  const keyFile = (box) => filesUnder(join(box.env.TACIT_HOME, 'config', 'keys'))[0];
  test.each([
    ['wrong key', 'key_wrong', /Wrong key: the key file/, (box) => writeFileSync(keyFile(box), 'ab'.repeat(32))],
    ['missing key', 'key_missing', /key is missing: the key file/, (box) => rmSync(keyFile(box))],
    ['flipped byte in the header', 'store_damaged', /integrity/, (box, file) => flipBytes(file, [200])],
    ['flipped byte in a row', 'store_damaged', /integrity/, (box, file) => flipBytes(file, pagesOf(box, 'memories'))],
    ['truncated file', 'store_damaged', /integrity/, (box, file) => truncateSync(file, 3 * PAGE)],
    ['zero-length file', 'store_damaged', /is empty/, (box, file) => truncateSync(file, 0)],
    ['deleted file', 'store_damaged', /is missing/, (box, file) => rmSync(file)],
    [
      'empty manifest',
      'store_damaged',
      /not valid JSON/,
      (box, file) => truncateSync(join(dirname(file), 'store.json'), 0),
    ],
    [
      'deleted manifest',
      'store_missing',
      /store.json is missing/,
      (box, file) => rmSync(join(dirname(file), 'store.json')),
    ],
  ])('%s', (_, code, cause, harm) => {
    const box = sandbox();
    box.tacit('remember', 'The port is 8080');
    const file = databaseOf(box);
    harm(box, file);
    const before = snapshot(dirname(file));

    for (const args of [
      ['recall', 'port'],
      ['remember', 'Another'],
    ]) {
      const { status, stdout } = box.run([...args, '--json']);
      expect([status, JSON.parse(stdout).error]).toMatchObject([1, { code, message: expect.stringMatching(cause) }]);
    }
    expect(box.run(['doctor']).status).toBe(1);
    expect(snapshot(dirname(file))).toEqual(before);
  });
});

test('a store whose folder has gone is never replaced by an empty one', () => {
  const box = sandbox();
  box.tacit('remember', 'The port is 8080');
  rmSync(dirname(databaseOf(box)), { recursive: true });

  expect(box.run(['remember', 'Another']).stderr).toContain('There should be a store in');
  box.tacit('destroy', '--yes');
  expect(box.tacit('remember', 'Afresh').outcome).toBe('saved');
});

test('a disk that fills during a save gives an error and keeps the old data', () => {
  const box = sandbox();
  box.tacit('remember', 'The port is 8080');
  const input = Array.from({ length: 100_000 }, (_, number) => `w${number}`).join(' ');
  const { status, stdout } = box.runOnSmallDisk(['remember', '--json'], { input });

  expect([status, JSON.parse(stdout).error.code]).toEqual([1, 'disk_full']);
  expect(texts(box.tacit('list'))).toEqual(['The port is 8080']);
  expect(box.tacit('doctor').healthy).toBe(true);
});

describe('recovery', () => {
  async function storeWithBackup() {
    const box = sandbox();
    const memory = await box.open();
    const notes = (prefix) =>
      [...Array(60).keys()].map((number) => ({
        ref: `${prefix}${number}`,
        text: `${prefix} ${number} ${'filler '.repeat(50)}`,
      }));
    await memory.import({ records: notes('early') });
    await memory.doctor();
    await memory.import({ records: notes('late') });
    await memory.pin({ id: 'early3' });
    await memory.close();
    return box;
  }

  test('loses nothing when the damage is in what the backup holds', async () => {
    const box = await storeWithBackup();
    flipBytes(databaseOf(box), pagesOf(box, 'memories').slice(0, 1));

    expect(box.tacit('doctor', '--recover', '--yes').recovered).toMatchObject([
      { memories: 120, salvaged: 60, lost: 0, unknownLoss: [] },
    ]);
    expect(box.tacit('list', '--pinned').results).toMatchObject([{ ref: 'early3' }]);
    expect(box.tacit('doctor').healthy).toBe(true);
  });

  test('names exactly the memories that it could not save', async () => {
    const box = await storeWithBackup();
    const ids = () => box.tacit('list', '--limit', '200').results.map(({ id }) => id);
    const before = ids();
    flipBytes(databaseOf(box), pagesOf(box, 'memories').slice(-3, -2));

    const [{ lost, lostIds }] = box.tacit('doctor', '--recover', '--yes').recovered;
    const after = ids();
    expect(lost).toBeGreaterThan(0);
    expect(lostIds.sort()).toEqual(before.filter((id) => !after.includes(id)).sort());
  });

  test('goes back to the backup when nothing can be read, and says since when', async () => {
    const box = await storeWithBackup();
    truncateSync(databaseOf(box), 0);

    expect(box.run(['doctor', '--recover', '--yes']).stdout).toMatch(
      /with 60 memories[^]*Lost: any memories saved after 20/,
    );
    expect(box.tacit('recall', 'early 7').results[0].ref).toBe('early7');
  });

  test('does not bring back what was forgotten after the backup', async () => {
    const box = await storeWithBackup();
    box.tacit('forget', 'early7', '--yes');
    truncateSync(databaseOf(box), 0);
    box.tacit('doctor', '--recover', '--yes');

    expect(box.run(['show', 'early7']).stderr).toContain('There is no memory');
  });

  function damageAndRecover(box, table = 'memories') {
    flipBytes(databaseOf(box), pagesOf(box, table).slice(0, 1));
    return box.tacit('doctor', '--recover', '--yes').recovered[0];
  }

  test('keeps later keys and marks of sharing, and the row numbers that they go by', async () => {
    const box = await storeWithBackup();
    box.tacit('forget', 'late3', '--yes');
    const kept = (store) =>
      ['state', 'shared', 'share_proposals', "sqlite_sequence WHERE name = 'memories'"]
        .map((from) => store.all(`SELECT * FROM ${from} ORDER BY 1`))
        .concat(store.all('SELECT seq, id FROM memories ORDER BY seq'));
    const workspace = await openWorkspace(box);
    const store = await workspace.storeFor('repo');
    store.setState('retiredKeys', ['ab'.repeat(32)]);
    store.run(`INSERT INTO shared SELECT id, id, 'me', seq, 'live' FROM memories WHERE ref = 'late9'`);
    store.run(`INSERT INTO share_proposals SELECT seq, 0 FROM memories WHERE ref = 'late8'`);
    const before = kept(store);
    workspace.resources.release('project');

    expect(damageAndRecover(box)).toMatchObject({ lost: 0, unknownLoss: [] });
    expect(kept(await workspace.storeFor('repo'))).toEqual(before);
    expect(box.tacit('recall', 'late 9').results[0].ref).toBe('late9');
  });

  test("fetches again the team's memories that were lost, but not one that was forgotten here", async () => {
    const [author, reader] = await team(gitBackend(), 'Author', 'Reader');
    const [voted, unwanted] = [await author.share('By a teammate'), await author.share('Unwanted')];
    await author.call('feedback', { id: voted, verdict: 'outdated' });
    await reader.share('My own');
    await syncAll(author, reader);
    await reader.call('forget', { id: unwanted });
    await reader.workspace.close();

    expect(damageAndRecover(reader).lost).toBe(2);
    expect(reader.tacit('sync')).toMatchObject({ sent: 0, received: 2, quarantined: [], rolledBack: false });
    expect(texts(reader.tacit('list')).sort()).toEqual(['By a teammate', 'My own']);
    expect(reader.tacit('show', voted)).toMatchObject({ speaker: 'Author', votes: { down: 1 } });
  });

  test('says so when keys may be among the losses', async () => {
    expect(damageAndRecover(await storeWithBackup(), 'state').unknownLoss).toEqual(['API keys saved or teams joined']);
  });

  test('leaves in the trash what was cleared after the backup', async () => {
    const box = await storeWithBackup();
    box.tacit('clear', '--yes');

    expect(damageAndRecover(box, 'links')).toMatchObject({ memories: 0, lost: 0 });
    expect(box.tacit('restore').restored).toBe(120);
  });

  test('counts once what was cleared and restored after the backup', async () => {
    const box = await storeWithBackup();
    box.tacit('clear', '--yes');
    box.tacit('restore');

    expect(damageAndRecover(box)).toMatchObject({ memories: 120, salvaged: 60, lost: 0 });
  });

  test('keeps the pins that lie beyond a damaged page of events', async () => {
    const box = await storeWithBackup();
    const memory = await box.open();
    for (let turn = 0; turn < 100; turn++) await memory.pin({ id: 'early1', pinned: false });
    await memory.pin({ id: 'late5' });
    await memory.close();

    expect(damageAndRecover(box, 'events').unknownLoss).toEqual(['pins, votes and task changes made']);
    expect(box.tacit('list', '--pinned').results).toMatchObject([{ ref: 'late5' }]);
  });

  test('leaves nothing under the old key after a rotation', async () => {
    const box = await storeWithBackup();
    const { folder } = damageAndRecover(box);
    expect(readdirSync(folder)).toContain('damaged');
    box.tacit('key', 'rotate', '--yes');

    expect(readdirSync(folder)).not.toContain('damaged');
  });

  test('leaves a sound store alone', async () => {
    expect((await storeWithBackup()).tacit('doctor', '--recover', '--yes').recovered).toEqual([]);
  });
});
