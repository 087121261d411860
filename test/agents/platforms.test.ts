// What Windows and macOS get, as far as Linux can show it.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clientFolders } from '../../src/adapters/agents/client-folders.js';
import { hookCommand, runsLauncher } from '../../src/adapters/agents/commands.js';
import { formatReply } from '../../src/adapters/agents/hook-protocol.js';
import { windowsLauncher } from '../../src/adapters/agents/launcher-scripts.js';
import { openInBrowser } from '../../src/adapters/browser.js';
import { macKeychain } from '../../src/adapters/keys/mac-keychain.js';
import { sandbox, scratchFolder } from '../support/sandbox.js';
import { put } from './fixtures.js';

function script(file, body) {
  chmodSync(put(file, `#!/bin/sh\n${body}\n`), 0o700);
  return file;
}

test.for([
  ['codex', 'sam', 'C:/Users/sam/launcher/tacit.cmd hook codex stop'],
  ['claude', 'sam', 'C:/Users/sam/launcher/tacit.cmd hook claude stop'],
  ['gemini', "Sam O'Neil (work)", "& 'C:\\Users\\Sam O''Neil (work)\\launcher\\tacit.cmd' hook gemini stop; exit 0"],
  ['claude', "Sam O'Neil", `C:/"Users/Sam O'Neil/launcher/tacit.cmd" hook claude stop; exit 0`],
  ['claude', "Sam O'Neil (work)", "'C:/Users/Sam O'\\''Neil (work)/launcher/tacit' hook claude stop || true"],
])('on Windows %s gets a command for its shells, under the name %s', ([client, name, command]) => {
  expect(hookCommand(`C:\\Users\\${name}\\launcher\\tacit`, client, 'stop', 'win32')).toBe(command);
  expect(runsLauncher(command)).toBe(true);
});

test("Claude Code's command reaches the launcher through bash, whatever the folder is called", async () => {
  const root = scratchFolder();
  const letters = fc.constantFrom(...'a é\'"’“$`%&();!#*~{}[]');
  const property = fc.property(fc.string({ unit: letters, minLength: 1, maxLength: 4 }), (name) => {
    const launcher = join(root, name, 'launcher', 'tacit');
    for (const ending of ['', '.cmd']) script(launcher + ending, 'echo "$@"');
    for (const platform of ['win32', 'darwin']) {
      const command = hookCommand(launcher, 'claude', 'stop', platform);
      expect(spawnSync('bash', ['-c', command], { encoding: 'utf8' }).stdout).toBe('hook claude stop\n');
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 60 });
});

test("the batch launcher changes the console's code page only for a path that it cannot reach from its own", () => {
  const launcher = (script) =>
    windowsLauncher(
      { installs: [{ runtime: 'C:\\100%\\node.exe', script }], variables: { USERPROFILE: 'C:\\Users\\José' } },
      'C:\\Users\\José\\data\\launcher',
    );
  const usual = launcher('c:\\Users\\José\\cli.cjs');
  expect(usual).toMatch(/^\p{ASCII}+$/u);
  for (const part of [
    '("%~dp0..\\..\\.")',
    '"USERPROFILE=%TACIT_BASE%"',
    '"%TACIT_BASE%\\cli.cjs"',
    '"C:\\100%%\\node.exe"',
  ])
    expect(usual).toContain(part);
  expect([usual, launcher('C:\\Users\\Josée\\cli.cjs')].map((text) => text.includes('chcp'))).toEqual([false, true]);
});

test('on Windows a reply is ASCII, and says the same', async () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
    const reply = formatReply('cursor', 'start', { text }, 'win32');
    expect(reply).toMatch(/^\p{ASCII}+$/u);
    expect(JSON.parse(reply)).toEqual({ additional_context: text });
  });
  await fc.assert(property, { seed: 6 });
});

test.for([
  ['linux', '/xdg/Code/User', '/xdg/zed'],
  ['darwin', '/me/Library/Application Support/Code/User', '/me/.config/zed'],
  ['win32', '/roaming/Code/User', '/roaming/Zed'],
])("editors' settings are found on %s", ([platform, vscode, zed]) => {
  expect(clientFolders('/me', { XDG_CONFIG_HOME: '/xdg', APPDATA: '/roaming' }, platform)).toMatchObject({
    vscode,
    zed,
  });
});

test('a relative XDG folder does not put the data into the project', () => {
  const box = sandbox({
    TACIT_HOME: '',
    XDG_DATA_HOME: 'data',
    XDG_CONFIG_HOME: '.',
    XDG_RUNTIME_DIR: scratchFolder(),
  });
  box.tacit('remember', 'Prices are stored in cents.');
  expect(box.git('status', '--porcelain', '--ignored')).toBe('');
});

test('a browser that cannot be started is no error, also when Node refuses it at once', async () => {
  const file = script(join(scratchFolder(), 'browser'), 'exit');
  const opens = (BROWSER) => openInBrowser('http://127.0.0.1/', { BROWSER });
  expect(await Promise.all([file, `${file}-missing`, join(file, 'below')].map(opens))).toEqual([true, false, false]);
});

test("macOS's keychain tool never gets a secret as an argument, and a locked keychain is not a missing entry", async () => {
  const security = script(
    join(scratchFolder(), 'security'),
    `case "$*" in
      -i) cat > "$0.input" ;;
      'find-generic-password -s tacit -a kept -w') echo secret ;;
      *locked*) echo 'security: User interaction is not allowed.' >&2; exit 36 ;;
      *) exit 44 ;;
    esac`,
  );
  const keychain = macKeychain(security);
  await keychain.write({ id: 'kept' }, 'secret');
  expect(readFileSync(`${security}.input`, 'utf8')).toBe('add-generic-password -U -s tacit -a kept -w secret\n');
  expect([await keychain.read({ id: 'kept' }), await keychain.read({ id: 'gone' })]).toEqual(['secret', undefined]);
  await expect(keychain.read({ id: 'locked' })).rejects.toThrow(/User interaction is not allowed\.$/);
});
