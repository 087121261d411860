import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { quoteForShell } from '../../src/adapters/agents/shell.js';
import { installGitHooks, removeGitHooks } from '../../src/operations/git/hooks.js';
import { Workspace } from '../../src/operations/workspace/workspace.js';
import { CLI } from '../support/sandbox.js';
import { quietSandbox, subjectsIn } from './support.js';

function executable(place, path, content) {
  place.write({ [path]: content });
  chmodSync(join(place.cwd, path), 0o755);
  return join(place.cwd, path);
}

/** The launcher notes each start and end, so that a test can wait for a capture in the background. */
async function hooked(box = quietSandbox()) {
  // The git that this process starts must read the sandbox's configuration.
  for (const name of ['HOME', 'GIT_CONFIG_NOSYSTEM']) vi.stubEnv(name, box.env[name]);
  vi.stubEnv('XDG_CONFIG_HOME', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const folder = box.at("Some O'Name (work)");
  const script = `#!/bin/sh\n${[process.execPath, CLI].map(quoteForShell).join(' ')} "$@"\necho "$2" >> "$0.runs"\n`;
  const launcher = executable(folder, 'tacit', script);
  const workspace = await Workspace.open({ cwd: box.cwd, env: box.env }, { surface: 'library', author: 'user' });
  onTestFinished(() => workspace.close());
  const runs = (hook) =>
    existsSync(`${launcher}.runs`) ? readFileSync(`${launcher}.runs`, 'utf8').split(hook).length - 1 : 0;
  return {
    box,
    folder,
    runs,
    install: (consent) => installGitHooks(workspace, { launcher, ...consent }),
    remove: (consent) => removeGitHooks(workspace, consent),
    captures: (count) => expect.poll(() => runs('post-commit'), { timeout: 20_000 }).toBe(count),
  };
}

const outcomes = (changes) => changes.map(({ outcome }) => outcome);
const messageOf = (box) => box.git('log', '-1', '--format=%B');
const snapshot = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]);

test('commits are captured, in a worktree too, and without a note Tacit is not started before them', async () => {
  const { box, install, captures, runs } = await hooked();
  box.tacit('capture');
  await install();
  box.commit('One');
  box.git('commit', '--amend', '--allow-empty', '-m', 'One, amended');
  box.git('worktree', 'add', '--quiet', '../tree');
  box.at('tree').commit('Two');
  await captures(3);

  const memory = await box.open();
  await memory.recall({ query: 'One' });
  expect((await subjectsIn(memory)).sort()).toEqual(['One, amended', 'Two']);
  expect(runs('prepare-commit-msg')).toBe(0);
  expect(box.git('status', '--porcelain')).toBe('');
});

test('only a marked note is published, once, and an abandoned commit does not use it up', async () => {
  const { box, install, captures } = await hooked();
  await install();
  box.tacit('task', 'note', 'A private thought');
  box.tacit('task', 'note', '--commit', 'Retries charge\ntwice $(touch pwned)');
  const forgotten = box.tacit('task', 'note', '--commit', 'Never mind');
  box.tacit('forget', forgotten.id, '--yes');

  expect(() => box.git('-c', 'core.editor=false', 'commit', '--allow-empty')).toThrow();
  const editor = executable(
    box.at('bin'),
    'editor',
    `#!/bin/sh\n{ printf 'Add keys'; cat "$1"; } > "$1.new"; mv "$1.new" "$1"\n`,
  );
  box.git('-c', `core.editor=${editor}`, 'commit', '--allow-empty');
  expect(messageOf(box)).toBe('Add keys\n\nProblem-Statement: Retries charge twice $(touch pwned)');
  box.commit('Next');
  expect(messageOf(box)).toBe('Next');
  await captures(2);
});

test('leaving the editor without a message abandons the commit, as it does without a note', async () => {
  const { box, install, captures } = await hooked();
  await install();
  box.tacit('task', 'note', '--commit', 'Why');
  box.write({ a: 'A change\n', template: 'type: subject\n\n# Say why.\n' });
  box.git('add', 'a');
  const leaveEditor = (...options) => box.git('-c', 'core.editor=true', 'commit', ...options);

  expect(() => leaveEditor()).toThrow('empty commit message');
  expect(() => leaveEditor('--verbose', '--signoff')).toThrow('empty commit message');
  box.git('config', 'commit.template', 'template');
  expect(() => leaveEditor()).toThrow('did not edit the message');
  box.commit('#12 Add keys');
  expect(messageOf(box)).toBe('#12 Add keys\n\nProblem-Statement: Why');
  await captures(1);
});

test('a merge after an abandoned commit does not use the note up', async () => {
  const { box, install, captures } = await hooked();
  box.commit('Base');
  box.git('checkout', '--quiet', '-b', 'side');
  box.commit('Side');
  box.git('checkout', '--quiet', 'main');
  await install();
  box.tacit('task', 'note', '--commit', 'Why');
  expect(() => box.git('-c', 'core.editor=false', 'commit', '--allow-empty')).toThrow();
  box.git('merge', '--no-ff', '-m', 'Merge', 'side');
  expect(messageOf(box)).toBe('Merge');
  box.commit('Next');
  expect(messageOf(box)).toBe('Next\n\nProblem-Statement: Why');
  await captures(1);
});

test('an agent cannot mark a note without the user', () => {
  const { stderr } = quietSandbox().run(['task', 'note', '--commit', 'Text'], { env: { CLAUDECODE: '1' } });
  expect(stderr).toContain("needs the user's confirmation");
});

test('existing hooks keep running and come back unchanged', async () => {
  const { box, install, remove, captures } = await hooked();
  executable(box, '.git/hooks/post-commit', `#!/usr/bin/env node\nrequire('fs').writeFileSync('.git/ran', '');\n`);
  executable(
    box,
    '.git/hooks/prepare-commit-msg',
    Buffer.from('#!/bin/sh -eu\n# caf\xe9\ngrep -qv WIP "$1"\nexit', 'latin1'),
  );
  const before = snapshot(join(box.cwd, '.git/hooks'));

  expect(outcomes(await install())).toEqual(Array(3).fill('installed'));
  expect(outcomes(await install())).toEqual(Array(3).fill('unchanged'));
  expect(() => box.commit('WIP')).toThrow();
  box.commit('Done');
  await captures(1);
  expect(existsSync(join(box.cwd, '.git/ran'))).toBe(true);

  expect(outcomes(await remove())).toEqual(Array(3).fill('removed'));
  expect(snapshot(join(box.cwd, '.git/hooks'))).toEqual(before);
});

test('a commit does not bring back a store that was destroyed', async () => {
  const { box, install, captures } = await hooked();
  box.tacit('capture');
  await install();
  box.tacit('destroy', '--yes');
  box.commit('One');
  await captures(1);
  expect(box.tacit('destroy', '--yes').removed).toBeNull();
});

test('a broken install never fails a commit', async () => {
  const { box, folder, install } = await hooked();
  await install();
  box.tacit('task', 'note', '--commit', 'Why');
  folder.write({ tacit: '#!/bin/sh\nexit 1\n' });
  box.commit('One');
  expect(messageOf(box)).toBe('One');
});

test('a hooks folder that other repositories share captures nothing in them', async () => {
  const box = quietSandbox();
  box.git('config', '--global', 'core.hooksPath', '~/hooks');
  const { install, captures } = await hooked(box);
  expect((await install())[0]).toMatchObject({ outcome: 'installed', file: join(box.env.HOME, 'hooks/post-commit') });
  box.tacit('init');
  const other = box.repository('other');
  other.tacit('init');
  other.commit('Elsewhere');
  box.commit('Here');
  await captures(1);
  expect([await subjectsIn(await box.open()), await subjectsIn(await other.open())]).toEqual([['Here'], []]);
});

test("husky's tracked files are edited only with consent", async () => {
  const { box, install, remove } = await hooked();
  box.commit('Add husky', { '.husky/post-commit': 'npm test\n', '.husky/_/h': '', '.husky/_/.gitignore': '*' });
  box.git('config', 'core.hooksPath', '.husky/_');

  const changes = await install();
  expect(outcomes(changes)).toEqual(Array(3).fill('needs-consent'));
  expect(box.git('status', '--porcelain')).toBe('');
  await install({ editTracked: true });
  expect(readFileSync(join(box.cwd, '.husky/post-commit'), 'utf8')).toBe(`${changes[0].line}\nnpm test\n`);
  expect(changes[0].line).not.toContain(box.root);
  await remove({ editTracked: true });
  expect(box.git('status', '--porcelain')).toBe('');
});

test("a hook that lefthook manages is entered in lefthook's local configuration", async () => {
  const { box, install, remove } = await hooked();
  box.commit('Add lefthook', { 'lefthook.yml': 'post-commit:\n  commands: {}\n' });
  executable(box, '.git/hooks/post-commit', '#!/bin/sh\ncall_lefthook run "post-commit" "$@"\n');
  const local = join(box.cwd, 'lefthook-local.yml');

  expect((await install()).map(({ file }) => file)).toEqual([
    local,
    ...['prepare-commit-msg', 'commit-msg'].map((hook) => join(box.cwd, '.git/hooks', hook)),
  ]);
  expect(box.git('status', '--porcelain')).toBe('');
  await remove();
  expect(existsSync(local)).toBe(false);
});

test.each(['utf8', 'utf16le'])("lefthook's configuration in %s with a BOM is left to the user", async (encoding) => {
  const { box, install } = await hooked();
  const local = Buffer.from('\uFEFFpre-push:\n  skip: true\n', encoding);
  box.write({ 'lefthook.yml': '', 'lefthook-local.yml': local });
  executable(box, '.git/hooks/post-commit', '#!/bin/sh\ncall_lefthook run "post-commit" "$@"\n');
  expect((await install({ editTracked: true }))[0].outcome).toBe('manual');
  expect(readFileSync(join(box.cwd, 'lefthook-local.yml'))).toEqual(local);
});

test('a Windows program is not put out of use by a hook of its name', async () => {
  const { box, install } = await hooked();
  executable(box, '.git/hooks/post-commit.exe', 'MZ');
  expect(outcomes(await install())).toEqual(['manual', 'installed', 'installed']);
});

test('tracked hooks that setup made are removed from a checkout with CRLF', async () => {
  const { box, install, remove } = await hooked();
  box.git('config', 'core.hooksPath', 'hooks');
  box.git('config', 'core.autocrlf', 'true');
  await install({ editTracked: true });
  box.git('add', 'hooks');
  rmSync(join(box.cwd, 'hooks'), { recursive: true });
  box.git('checkout-index', '--all');
  await remove({ editTracked: true });
  expect(readdirSync(join(box.cwd, 'hooks'))).toEqual([]);
});

test('a linked hook is left to the user', async () => {
  const { box, install } = await hooked();
  mkdirSync(join(box.cwd, '.git/hooks'), { recursive: true });
  symlinkSync(executable(box.at('bin'), 'dispatch', '#!/bin/sh\n'), join(box.cwd, '.git/hooks/post-commit'));
  expect((await install())[0]).toMatchObject({ outcome: 'manual', line: expect.stringContaining('post-commit') });
  expect(readFileSync(join(box.root, 'bin/dispatch'), 'utf8')).toBe('#!/bin/sh\n');
});

test('hooks that are turned off stay off', async () => {
  const { box, install, remove } = await hooked();
  box.git('config', 'core.hooksPath', '/dev/null');
  expect(outcomes(await install())).toEqual(Array(3).fill('manual'));
  expect(await remove()).toEqual([]);
});

test('a shell script with Windows line ends is edited in place', async () => {
  const { box, install } = await hooked();
  const file = executable(box, '.git/hooks/post-commit', '#!/bin/sh\r\nnpm test\r\n');
  await install();
  expect(readFileSync(file, 'utf8')).toMatch(/^#!\/bin\/sh\r\n.*added by Tacit\nnpm test\r\n$/);
});

test('hooks, tasks, notes, captures and tracing leave no litter', async () => {
  const { box, install, captures } = await hooked();
  box.commit('Start', { 'data/own.ts': 'export const ownValue = 1;\n' });
  box.tacit('capture');
  await install();
  box.tacit('task', 'start', 'Tidy up');
  box.tacit('task', 'note', '--commit', 'It is untidy', '--yes');
  box.tacit('remember', 'ownValue is one');
  box.git('commit', '--allow-empty', '-m', 'Work');
  await captures(1);
  for (const args of [['why', 'data/own.ts:1'], ['verify'], ['export', '../out']]) box.tacit(...args);
  expect(box.git('status', '--porcelain', '--ignored') + box.git('fsck', '--strict', '--no-progress')).toBe('');
});

test("a disk that fills during setup leaves the user's hook whole", () => {
  const box = quietSandbox();
  box.tacit('setup', '--yes');
  const script = `#!/bin/sh\n${'# A long hook.\n'.repeat(200_000)}`;
  const file = executable(box, '.git/hooks/post-commit', script);
  expect(box.runOnSmallDisk(['setup', '--yes']).stdout).toContain('Git hooks: The disk is full');
  expect(readFileSync(file, 'utf8') === script).toBe(true);
});
