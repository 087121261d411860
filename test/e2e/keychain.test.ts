import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { sandbox, texts } from '../support/sandbox.js';
import { findOnPath, installPackages } from '../support/system-packages.js';

beforeAll(() => {
  if (!['gnome-keyring-daemon', 'dbus-run-session', 'secret-tool'].every((program) => findOnPath(program))) {
    installPackages('gnome-keyring', 'dbus-daemon', 'libsecret-tools');
  }
});

/** A desktop login: a session bus of its own with an unlocked Secret Service. */
async function logIn(box) {
  const script = `printf secret | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
    until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets >/dev/null 2>&1; do sleep 0.05; done
    echo "$DBUS_SESSION_BUS_ADDRESS"; wait`;
  const session = spawn('dbus-run-session', ['--', 'sh', '-c', script], {
    env: box.env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const closed = once(session, 'close');
  const logOut = async () => {
    if (session.exitCode === null && !session.signalCode) process.kill(-session.pid, 'SIGTERM');
    await closed;
  };
  onTestFinished(logOut);
  const [address] = await once(createInterface(session.stdout), 'line');
  const env = { DBUS_SESSION_BUS_ADDRESS: address };
  const entries = () =>
    spawnSync('secret-tool', ['search', '--all', 'service', 'tacit'], {
      env: { ...box.env, ...env },
      encoding: 'utf8',
    }).stdout.match(/^secret = .*/gm) ?? [];
  return { logOut, entries, tacit: (...args) => JSON.parse(box.run([...args, '--json'], { env }).stdout) };
}

function desktop() {
  const box = sandbox({ TACIT_HOME: '' });
  box.env.XDG_RUNTIME_DIR = box.at('run').cwd;
  return box;
}

test('the key goes to the keychain, and a bare environment still opens the store', async () => {
  const box = desktop();
  const session = await logIn(box);
  session.tacit('remember', 'Kept by the keychain');

  expect([session.tacit('key').slots[0].type, session.entries().length]).toEqual(['keychain', 1]);
  expect(existsSync(join(box.env.HOME, '.config', 'tacit', 'keys'))).toBe(false);
  const reply = await (await box.mcp()).callTool({ name: 'recall', arguments: { query: 'keychain' } });
  expect(texts(reply.structuredContent)).toEqual(['Kept by the keychain']);
  const input = JSON.stringify({ session_id: 's1', cwd: box.cwd, prompt: 'What is kept by the keychain?' });
  expect(box.run(['hook', 'claude', 'prompt'], { input }).stdout).toContain('Kept by the keychain');
});

test('without the keychain the store is an error, and it opens again after the next login', async () => {
  const box = desktop();
  const first = await logIn(box);
  first.tacit('remember', 'Kept by the keychain');
  await first.logOut();

  expect(box.run(['remember', 'Another']).stderr).toContain('The OS keychain cannot be used');
  expect(texts((await logIn(box)).tacit('list'))).toEqual(['Kept by the keychain']);
});

test('rotating, moving and destroying leave no entry behind', async () => {
  const session = await logIn(desktop());
  session.tacit('remember', 'Kept by the keychain');
  const [before] = session.entries();

  session.tacit('key', 'rotate', '--yes');
  expect(session.entries()).toEqual([expect.not.stringContaining(before)]);
  session.tacit('key', 'move', 'file', '--yes');
  expect(session.entries()).toEqual([]);
  session.tacit('key', 'move', 'keychain', '--yes');
  expect([texts(session.tacit('list')), session.entries().length]).toEqual([['Kept by the keychain'], 1]);
  session.tacit('destroy', '--yes');
  expect(session.entries()).toEqual([]);
});

test('TACIT_HOME leaves the keychain alone, and so does a machine without one', async () => {
  const box = sandbox();
  const session = await logIn(box);

  expect([session.tacit('key').slots[0].type, session.entries()]).toEqual(['file', []]);
  expect(desktop().tacit('key').slots[0].type).toBe('file');
});
