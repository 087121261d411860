import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { CLIENT_NAMES } from '../../src/adapters/agents/clients.js';
import { filesUnder, sandbox, scratchFolder } from '../support/sandbox.js';
import { PAYLOADS, put } from './fixtures.js';

function machine(variables) {
  const box = sandbox({ TACIT_EMBEDDER: 'none', PATH: '/usr/bin:/bin', ...variables });
  const home = box.at('home');
  const snapshot = () => Object.fromEntries(filesUnder(home.cwd).map((file) => [file, readFileSync(file, 'latin1')]));
  const read = (path) => parse(readFileSync(join(home.cwd, path), 'utf8').trim());
  return { box, home, snapshot, read };
}

const finding = ({ findings }, name) => findings.find((each) => each.name === name);

const THEIRS = {
  '.claude/settings.json':
    '{\n    // my hooks\n    "hooks": {\n        "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }] // loud\n    }\n}\n',
  '.claude.json': '{"numStartups":3,"mcpServers":{}}',
  '.codex/config.toml': '# mine\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "other" # why',
  '.gemini/settings.json': '\uFEFF{\r\n\t"theme": "Café",\r\n}\r\n',
  '.cursor/mcp.json': '',
  '.config/zed/settings.json': '// Zed settings\n{\n  "context_servers": {\n    // none yet\n  },\n}\n',
  '.config/opencode/opencode.jsonc': '{ "mcp": { "servers": {} } }',
};

test("setting up twice and removing leaves the user's files as they were", () => {
  const { box, home, snapshot, read } = machine();
  home.write(THEIRS);
  const listing = () => readdirSync(home.cwd, { recursive: true }).sort();
  const [before, listedBefore] = [snapshot(), listing()];
  box.tacit('setup', ...CLIENT_NAMES, '--yes');
  const once = snapshot();
  expect(read('.claude/settings.json').hooks.Stop.map(({ hooks }) => hooks[0].command)).toEqual([
    'say done',
    expect.stringContaining('hook claude stop'),
  ]);
  expect(read('.config/opencode/opencode.jsonc').mcp.servers.tacit.command.at(-1)).toBe('mcp');
  expect(read('.gemini/settings.json').hooks.BeforeAgent[0].hooks[0].timeout).toBe(15_000);

  expect(box.tacit('setup', '--yes').changes).toEqual([]);
  expect(snapshot()).toEqual(once);
  box.tacit('setup', '--remove', '--yes');
  expect(snapshot()).toEqual(before);
  expect(listing()).toEqual(listedBefore);
});

test('it shows what it will change in the agents that it finds, and changes nothing without consent', () => {
  const { box, home, snapshot } = machine();
  home.write({ '.claude/settings.json': '{}' });
  const before = snapshot();
  const { status, stderr } = box.run(['setup']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/claude +update +~\/.claude\/settings.json +hooks/);
  expect(box.run(['setup', '--dry-run']).stdout).toContain('~/.claude.json');
  expect(box.run(['setup', 'clod', '--yes'])).toMatchObject({ status: 2, stderr: expect.stringContaining('claude') });
  expect(snapshot()).toEqual(before);
  expect(existsSync(join(box.env.TACIT_HOME, 'data', 'launcher'))).toBe(false);
});

test('a linked file stays a link, and keeps its mode', () => {
  const { box, home } = machine();
  const target = put(join(box.root, 'dotfiles', 'gemini.json'), '{}\n');
  chmodSync(target, 0o640);
  mkdirSync(join(home.cwd, '.gemini'));
  symlinkSync(target, join(home.cwd, '.gemini', 'settings.json'));
  box.tacit('setup', 'gemini', '--yes');
  expect(lstatSync(join(home.cwd, '.gemini', 'settings.json')).isSymbolicLink()).toBe(true);
  expect(readFileSync(target, 'utf8')).toContain('hook gemini prompt');
  expect(statSync(target).mode & 0o777).toBe(0o640);
});

test("a disk that fills leaves the user's file as it was", () => {
  const { box, home, snapshot } = machine();
  home.write({ '.gemini/settings.json': JSON.stringify({ theme: 'x'.repeat(1_000_000) }) });
  const before = snapshot();
  const { status, stdout } = box.runOnSmallDisk(['setup', 'gemini', '--yes']);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/Cannot write .*settings.json/)]);
  expect(snapshot()).toEqual(before);
});

test('a file that cannot be read is named and left alone, and the other agents are connected', () => {
  const { box, home, snapshot } = machine();
  home.write({
    '.claude/settings.json': '{\n  "hooks": {\n',
    '.codex/config.toml': 'token = "private-value\n',
    '.cursor/hooks.json': '{"hooks": []}',
    '.gemini/settings.json': Buffer.from('\uFEFF{}', 'utf16le'),
  });
  const before = snapshot();
  const { status, stdout } = box.run(['setup', 'claude', 'codex', 'cursor', 'gemini', 'zed', '--yes']);
  expect(status).toBe(1);
  for (const cause of [
    /settings.json: .* on line 3/,
    /config.toml: .* on line 1/,
    /expected an object at "hooks"/,
    /not UTF-8/,
    /Zed: Connected/,
  ])
    expect(stdout).toMatch(cause);
  expect(stdout).not.toContain('private-value');
  expect(snapshot()).toEqual({ ...before, [join(home.cwd, '.config/zed/settings.json')]: expect.any(String) });
});

test("the user's own server named tacit stays, and entries of an earlier data folder are replaced", () => {
  const { box, home, read } = machine();
  const own = { mcpServers: { tacit: { command: 'npx', args: ['tacit-memory', 'mcp'] } } };
  home.write({ '.cursor/mcp.json': JSON.stringify(own) });
  box.run(['setup', 'cursor', '--yes'], { env: { TACIT_HOME: join(box.root, 'earlier') } });
  expect(finding(box.tacit('doctor'), 'Cursor')).toMatchObject({ state: 'warning', hint: 'Run `tacit setup cursor`.' });
  const { launcher } = box.tacit('setup', 'cursor', '--yes');
  expect(read('.cursor/hooks.json').hooks.stop).toMatchObject([{ command: expect.stringContaining(launcher) }]);
  expect(finding(box.tacit('doctor'), 'Cursor').detail).toContain('was not tried');
  box.tacit('setup', '--remove', '--yes');
  expect(read('.cursor/mcp.json')).toEqual(own);
});

test('hooks run from a bare environment when everything lies under an awkward name', () => {
  const place = join(scratchFolder(), 'Sam O\'Neil (work) $HOME `id` "é" $&');
  const { box, read } = machine({ TACIT_HOME: join(place, 'tacit') });
  for (const name of ['dist', 'package.json']) cpSync(name, join(place, name), { recursive: true });
  symlinkSync(resolve('node_modules'), join(place, 'node_modules'));
  const installed = (...args) =>
    spawnSync(process.execPath, [join(place, 'dist/cli.cjs'), ...args], {
      cwd: box.cwd,
      env: box.env,
      encoding: 'utf8',
    });
  installed('setup', 'gemini', '--yes');
  installed('remember', 'The staging database listens on port 6543.');
  const input = JSON.stringify({
    ...PAYLOADS.gemini(box.cwd),
    prompt: 'Which port does the staging database listen on?',
  });
  const { command } = read('.gemini/settings.json').hooks.BeforeAgent[0].hooks[0];
  const fire = () =>
    spawnSync('/bin/sh', ['-c', command], { input, env: { NODE_OPTIONS: '--require ./missing' }, encoding: 'utf8' });
  expect(fire().stdout).toContain('port 6543');
  expect(installed('doctor').stdout).toMatch(
    /Gemini CLI: .* last ran a hook just now. The MCP server starts and offers [1-9] tools/,
  );

  rmSync(join(place, 'dist'), { recursive: true });
  expect(fire()).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(box.run(['doctor']).stdout).toMatch(/✗ Gemini CLI: Tacit did not answer/);
  rmSync(place, { recursive: true });
  expect(fire()).toMatchObject({ status: 0, stdout: '' });
});

test('the launcher starts the newest install that survives', async () => {
  const { box } = machine();
  const memory = await box.open();
  function install(name, version, runtime = process.execPath) {
    put(join(box.root, name, 'package.json'), JSON.stringify({ version }));
    return {
      runtime,
      script: put(join(box.root, name, 'dist/cli.cjs'), `console.log('${name}', process.env.ELECTRON_RUN_AS_NODE)`),
    };
  }
  const editor = join(box.root, 'editor-runtime');
  symlinkSync(process.execPath, editor);
  expect(await memory.registerInstall({ install: install('npm', '0.9.0') })).toEqual({ launcher: null });
  const { launcher } = await memory.setup({ install: install('extension', '0.10.0', editor), repository: false });
  await memory.registerInstall({ install: install('npm', '0.9.0') });
  const started = () =>
    spawnSync(launcher, ['status'], { env: { PATH: join(process.execPath, '..') }, encoding: 'utf8' });
  expect(started().stdout).toBe('extension 1\n');
  rmSync(editor);
  expect(started().stdout).toBe('npm 1\n');
  rmSync(join(box.root, 'npm'), { recursive: true });
  expect(started().stdout).toBe('extension 1\n');
  rmSync(join(box.root, 'extension'), { recursive: true });
  expect(started()).toMatchObject({ status: 1, stderr: expect.stringContaining('no install is left') });
});

test('a store that only TACIT_KEY opens is reported, and --yes does not put its key on disk', () => {
  const { box } = machine({ TACIT_KEY: 'ab'.repeat(32) });
  const outcome = box.tacit('setup', 'codex', '--yes');
  expect(outcome.locked).toEqual(['repo']);
  expect(finding(outcome, 'Access for agents').hint).toContain('tacit key add');
  expect(box.tacit('key').slots).toMatchObject([{ type: 'env' }]);
  box.tacit('key', 'add', 'file', '--yes');
  expect(box.tacit('setup', 'codex', '--yes').locked).toEqual([]);
});

test('setup names what keeps an agent from running hooks', () => {
  const { box, home } = machine();
  home.write({ '.claude/settings.json': '{"disableAllHooks": true}' });
  const { stdout } = box.run(['setup', 'claude', 'codex', '--yes']);
  expect(stdout).toMatch(/settings.json turns all hooks off.*enter \/hooks/s);
});

test('status sends the user to setup only when there is an agent for it to find', () => {
  const { box, home } = machine();
  expect(box.run(['status']).stdout).toContain('No agent was found');
  home.write({ '.claude/settings.json': '{}' });
  expect(box.run(['status']).stdout).toContain('No agent is connected');
});

test('an editor can connect hooks alone', async () => {
  const { box } = machine();
  const memory = await box.open();
  await memory.setup({
    clients: ['copilot'],
    mcp: false,
    install: { runtime: process.execPath, script: resolve('dist/cli.cjs') },
  });
  expect((await memory.connections()).clients[0]).toMatchObject({ name: 'copilot', hooks: true, mcp: false });
});

test('a model that cannot be fetched does not fail setup', () => {
  const { box } = machine({ TACIT_EMBEDDER: 'local', TACIT_MODEL_FOLDER: join(scratchFolder(), 'missing') });
  expect(finding(box.tacit('setup', 'zed', '--yes'), 'Model').state).toBe('warning');
});

test("setup takes in the repository's history and installs its hooks, which only a full removal takes out", () => {
  const { box } = machine();
  const commits = () => box.tacit('list', '--kind', 'commit').results.length;
  box.commit('Store prices in cents', { 'prices.ts': 'export const unit = 100;\n' });
  expect(box.tacit('setup', 'zed', '--dry-run').changes.map(({ what }) => what)).toContain('post-commit hook');
  expect(finding(box.tacit('setup', 'zed', '--yes'), 'History').detail).toBe('Took in 1 new commit.');
  expect(finding(box.tacit('setup', 'zed', '--yes'), 'History').detail).toBe('Up to date.');
  expect(commits()).toBe(1);
  expect(box.git('status', '--porcelain')).toBe('');
  const hook = join(box.cwd, '.git/hooks/post-commit');
  box.tacit('setup', 'zed', '--remove', '--yes');
  expect(existsSync(hook)).toBe(true);
  expect(box.tacit('setup', '--remove', '--yes').changes).toContainEqual(
    expect.objectContaining({ file: hook, action: 'delete' }),
  );
  expect(existsSync(hook)).toBe(false);
});

test('--yes is no consent to edit a hook that is committed', () => {
  const { box } = machine();
  box.commit('Share hooks', { 'hooks/post-commit': '#!/bin/sh\necho done\n' });
  chmodSync(join(box.cwd, 'hooks/post-commit'), 0o755);
  box.commit('Make it executable');
  box.git('config', 'core.hooksPath', 'hooks');
  const outcome = box.tacit('setup', 'zed', '--yes');
  expect(outcome.tracked).toContain(join(box.cwd, 'hooks/post-commit'));
  expect(finding(outcome, 'Git hooks').hint).toContain('Add this line');
  expect(box.git('status', '--porcelain')).toBe('');
});
