import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, filesHolding, sandbox, texts } from '../support/sandbox.js';
import { acknowledged, startWriter } from '../support/writers.js';

const HEX = '0123456789abcdef'.repeat(4);
const errorOf = (box, env) => JSON.parse(box.run(['list', '--json'], { env }).stdout).error?.code;
const keysFolder = (box) => join(box.env.TACIT_HOME, 'config', 'keys');

test.each([
  ['64 hex characters', HEX],
  ['a passphrase', 'correct hörse battery'],
])('a store made under TACIT_KEY as %s has no usable key on disk', (_, TACIT_KEY) => {
  const box = sandbox({ TACIT_KEY });
  box.tacit('remember', 'Sealed');

  expect(existsSync(keysFolder(box))).toBe(false);
  expect(filesHolding(box.root, TACIT_KEY)).toEqual([]);
  expect(errorOf(box, { TACIT_KEY: '' })).toBe('key_missing');
  expect(errorOf(box, { TACIT_KEY: 'another' })).toBe('key_wrong');
  expect(texts(box.tacit('list'))).toEqual(['Sealed']);
});

test('a slot added to a TACIT_KEY store opens it from a bare environment', () => {
  const box = sandbox({ TACIT_KEY: HEX });
  box.tacit('remember', 'Sealed');
  box.tacit('key', 'add', 'file', '--yes');

  expect(errorOf(box, { TACIT_KEY: '' })).toBeUndefined();
  expect(box.tacit('key').slots.map(({ type }) => type)).toEqual(['env', 'file']);
});

test('a key command works from a bare environment, and its failure is named', () => {
  const box = sandbox();
  const bin = box.at('bin').cwd;
  writeFileSync(join(bin, 'print-key'), `#!/bin/sh\necho ${HEX}\necho "url: more lines"\n`, { mode: 0o755 });
  box.run(['remember', 'Sealed'], { env: { TACIT_KEY_COMMAND: 'print-key', PATH: `${bin}:${box.env.PATH}` } });

  expect(texts(box.tacit('list'))).toEqual(['Sealed']);
  expect(filesHolding(box.env.TACIT_HOME, HEX)).toEqual([]);
  writeFileSync(join(bin, 'print-key'), '#!/bin/sh\nexit 3\n');
  expect(box.run(['list']).stderr).toContain('The key command exited with status 3');
});

test('an exported key recovers a store whose key file is lost', () => {
  const box = sandbox();
  box.tacit('remember', 'Sealed');
  expect(box.run(['key', 'export']).stdout).toBe('');
  const { key } = box.tacit('key', 'export', '--yes');
  rmSync(keysFolder(box), { recursive: true });

  expect(box.run(['key', 'move', 'file', '--yes'], { env: { TACIT_KEY: key } }).status).toBe(0);
  expect(texts(box.tacit('list'))).toEqual(['Sealed']);
});

test('an exported key is masked, works without its prefix too, and is kept from agents', () => {
  const box = sandbox();
  const { key } = box.tacit('key', 'export', '--yes');
  const inFile = readFileSync(join(keysFolder(box), readdirSync(keysFolder(box))[0]), 'utf8');
  box.tacit('remember', `It printed ${key} and ${inFile}`);
  expect(box.run(['key', 'export', '--yes'], { env: { CLAUDECODE: '1' } })).toMatchObject({ status: 1, stdout: '' });
  box.run(['key', 'move', 'env', '--yes'], { env: { TACIT_KEY: `tacit-key-${HEX}` } });

  for (const TACIT_KEY of [key, key.slice(-64), HEX])
    expect(box.run(['list'], { env: { TACIT_KEY } }).stdout).toContain('It printed [REDACTED] and [REDACTED]');
});

test('moving the key to a passphrase removes the key file, and the passphrase can change', () => {
  const box = sandbox();
  box.tacit('remember', 'Sealed');
  box.run(['key', 'move', 'env', '--yes'], { env: { TACIT_KEY: 'first' } });
  box.run(['key', 'move', 'env', '--yes'], { env: { TACIT_KEY: 'first', TACIT_NEW_KEY: 'second' } });

  expect(readdirSync(keysFolder(box))).toEqual([]);
  expect([errorOf(box), errorOf(box, { TACIT_KEY: 'first' }), errorOf(box, { TACIT_KEY: 'second' })]).toEqual([
    'key_missing',
    'key_wrong',
    undefined,
  ]);
});

test('rotation retires the old key, and refuses a mistyped passphrase', () => {
  const box = sandbox({ TACIT_KEY: HEX });
  box.tacit('remember', 'Sealed');
  const { key } = box.tacit('key', 'export', '--yes');
  box.tacit('key', 'add', 'file', '--yes');
  expect(box.run(['key', 'rotate', '--yes'], { env: { TACIT_KEY: 'typo' } }).stderr).toContain('nothing was rotated');

  box.tacit('key', 'rotate', '--yes');
  rmSync(keysFolder(box), { recursive: true });

  expect(errorOf(box, { TACIT_KEY: key })).toBe('key_wrong');
  expect(texts(box.tacit('list'))).toEqual(['Sealed']);
});

test.each([[['destroy']], [['key', 'rotate']]])(
  '%j in a copy of a repository leaves the key of the original',
  (args) => {
    const box = sandbox({ TACIT_STORE: 'repo' });
    box.tacit('remember', 'Sealed');
    cpSync(box.cwd, join(box.root, 'copy'), { recursive: true });
    box.at('copy').tacit(...args, '--yes');

    expect(texts(box.tacit('list'))).toEqual(['Sealed']);
    box.tacit('destroy', '--yes');
    expect(readdirSync(keysFolder(box))).toHaveLength(args[0] === 'destroy' ? 0 : 1);
  },
);

test('writers carry on through a rotation and a move, and lose nothing', async () => {
  const box = sandbox();
  box.tacit('init');
  const writer = startWriter(box, 'steady', 1e6);
  await writer.started;
  for (const args of [
    ['key', 'rotate', '--yes'],
    ['config', 'set', 'store', 'repo'],
  ])
    expect(await box.start([CLI, ...args]).done).toMatchObject({ status: 0 });
  box.tacit('status');
  writer.child.kill('SIGKILL');
  const ended = await writer.done;

  expect(ended.stderr).toBe('');
  const memory = await box.open();
  for (const id of acknowledged(ended)) expect((await memory.show({ id })).id).toBe(id);
});

describe('a crash at any step loses nothing', () => {
  // Kills the process just before its Nth change to the names on disk.
  const CRASH = `
    const fs = require('node:fs');
    let steps = Number(process.env.CRASH_AT);
    for (const name of ['renameSync', 'rmSync']) {
      const original = fs[name];
      fs[name] = (path, ...rest) => {
        if (fs.existsSync(path) && --steps === 0) process.kill(process.pid, 'SIGKILL');
        return original(path, ...rest);
      };
    }`;

  test.each([[['key', 'rotate', '--yes']], [['key', 'move', 'file', '--yes']], [['config', 'set', 'store', 'repo']]])(
    'of %j',
    async (args) => {
      let crashes = 0;
      for (let finished = false; !finished;) {
        const box = sandbox();
        const memory = await box.open();
        await memory.remember({ text: 'Sealed' });
        await memory.close();
        const preload = join(box.root, 'crash.cjs');
        writeFileSync(preload, CRASH);
        const { status } = await box.start(['--require', preload, CLI, ...args], {
          env: { CRASH_AT: String(crashes + 1) },
        }).done;
        finished = status === 0;
        expect([0, null]).toContain(status);
        if (!finished) crashes++;

        const reopened = await box.open();
        await reopened.remember({ text: 'After' });
        expect(texts(await reopened.list())).toEqual(['After', 'Sealed']);
      }
      expect(crashes).toBeGreaterThan(2);
    },
  );
});

test("a manifest from elsewhere cannot name files outside the store's folder", () => {
  const box = sandbox();
  const file = join(box.tacit('key').folder, 'store.json');
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...manifest, slots: [{ ...manifest.slots[0], id: '../../outside' }] }));

  expect(errorOf(box)).toBe('store_damaged');
});
