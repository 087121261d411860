import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { openLog } from '../../src/adapters/log.js';
import { parseCommandLine } from '../../src/surfaces/cli/arguments.js';
import { allCommands } from '../../src/surfaces/cli/groups.js';
import { nearMisses } from '../../src/surfaces/cli/near-misses.js';
import { CLI, sandbox, scratchFolder, texts } from '../support/sandbox.js';

/** Runs the command on a real pseudo-terminal. */
function atTerminal(box, args, { input = '', env = {} } = {}) {
  const line = [process.execPath, CLI, ...args].map((word) => `'${word}'`).join(' ');
  const script = process.platform === 'linux' ? ['-qec', line, '/dev/null'] : ['-q', '/dev/null', 'sh', '-c', line];
  return spawnSync('script', script, { cwd: box.cwd, env: { ...box.env, ...env }, input, encoding: 'utf8' });
}

test('text comes from arguments or standard input, also with a BOM, CRLF or a leading dash', () => {
  const box = sandbox();
  box.run(['remember'], { input: '\uFEFFLine one\r\nLine two\r\n' });
  box.tacit('remember', '--force breaks the build');
  box.tacit('remember', 'several', 'bare', 'words');

  expect(texts(box.tacit('list'))).toEqual(['several bare words', '--force breaks the build', 'Line one\nLine two']);
});

test.each([
  [['remember', 'x', '--knid', 'bug'], 2, /Unknown option '--knid'/],
  [['remember', 'x', '--scope', 'world'], 2, /scope: .*"repo"/],
  [['remember', 'x', '--tags', 'a'], 2, /Did you mean --tag\?/],
  [['recall', 'x', '--limt=2'], 2, /Unknown option '--limt'. Did you mean --limit\?/],
  [['remember', 'use', '--no-cache'], 2, /put the whole text in quotes/],
  [['remember', 'x', '--kind'], 2, /--kind <value>' argument missing/],
  [['remember', 'x', '--user', '--scope', 'repo'], 2, /contradict/],
  [['list', '--since', 'yesterday'], 2, /^tacit: --since: expected an ISO time/],
  [['lsit'], 2, /Did you mean: list\?/],
  [['search', 'x'], 2, /Did you mean: recall\?/],
  [['constructor'], 2, /no command "constructor"/],
  [['task', 'strt', 'x'], 2, /Did you mean: task start\?/],
  [['project', 'splt'], 2, /Did you mean: project split\?/],
  [['config', 'maxResults'], 2, /`tacit config` has: get, set, unset/],
  [['model', 'nope'], 2, /`tacit model` has: fetch, key/],
  [['files', 'insert', '/memories/a.md', 'top', 'x'], 2, /"top" is not a line number/],
  [['hook'], 2, /Usage: tacit hook <client> <event>/],
  [['recall'], 2, /<query...> is missing/],
  [['recall', 'x', '--limit', 'many'], 2, /--limit takes a number/],
  [['recall', 'x', '--limit', '101'], 2, /limit: .*100/],
  [['recal', 'x'], 2, /Did you mean: recall\?/],
  [['show', 'a', 'b'], 2, /Unexpected argument "b"/],
  [['config', 'set', 'maxResults', 'lots'], 2, /maxResults: /],
  [['config', 'set', 'colour', 'red'], 2, /no setting "colour"/],
  [['show', 'nosuchid'], 1, /no memory "nosuchid"/],
])('%j fails with its cause', (args, status, cause) => {
  expect(sandbox().run(args)).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(cause) });
});

test('input that is too large or not UTF-8 is refused', () => {
  const box = sandbox();
  expect(box.run(['remember'], { input: 'x'.repeat(3_000_000) }).stderr).toContain('over the limit of 1 MB');
  expect(box.run(['remember'], { input: Buffer.from('caf\xe9', 'latin1') }).stderr).toContain('not UTF-8');
  expect(box.tacit('status').stores).toEqual([]);
});

test('a memory records whether a person at a terminal wrote it', () => {
  const box = sandbox();
  atTerminal(box, ['remember', 'By a person']);
  atTerminal(box, ['remember', 'By an agent with a terminal'], { env: { CLAUDECODE: '1' } });
  box.tacit('remember', 'By a script');

  expect(box.tacit('list').results.map(({ author }) => author)).toEqual(['agent', 'agent', 'user']);
});

test('forgetting asks at a terminal, and takes no for an answer', () => {
  const box = sandbox();
  const { id } = box.tacit('remember', 'Fragile');

  expect(box.run(['forget', id]).status).toBe(1);
  expect(atTerminal(box, ['forget', id], { input: 'n\n' })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Erase "Fragile"'),
  });
  expect(texts(box.tacit('list'))).toEqual(['Fragile']);
  expect(atTerminal(box, ['forget', id], { input: 'y\n' }).status).toBe(0);
  expect(texts(box.tacit('list'))).toEqual([]);
});

test("colour is for terminals only, and a memory's own escape sequences never reach one", () => {
  const box = sandbox();
  box.tacit('remember', 'Title \x1b]0;changed\x07 and \x1b[2J cleared');

  expect(box.run(['list']).stdout).not.toContain('\x1b');
  const { stdout } = atTerminal(box, ['recall', 'title']);
  expect(stdout).toContain('\x1b[36m');
  for (const sequence of ['\x1b]', '\x1b[2J', '\x07']) expect(stdout).not.toContain(sequence);
  expect(atTerminal(box, ['list'], { env: { NO_COLOR: '1' } }).stdout).not.toContain('\x1b');
});

test('a variable overrides the project, which overrides the user', () => {
  const box = sandbox();
  const valueIn = (place, env) => place.run(['config', 'get', 'maxResults'], { env }).stdout.trim();
  box.tacit('config', 'set', 'maxResults', '5');
  box.tacit('config', 'set', 'maxResults', '7', '--project');

  expect([valueIn(box.repository('other')), valueIn(box), valueIn(box, { TACIT_MAX_RESULTS: '9' })]).toEqual([
    '5',
    '7',
    '9',
  ]);
  box.tacit('config', 'unset', 'maxResults', '--project');
  expect(valueIn(box)).toBe('5');
});

test('a settings file saved on Windows works, and a broken one is named and kept', () => {
  const box = sandbox();
  const file = join(box.env.TACIT_HOME, 'config', 'settings.json');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, '\uFEFF{\r\n  "maxResults": "4"\r\n}\r\n');
  expect(box.tacit('config', 'get', 'maxResults').value).toBe(4);

  writeFileSync(file, '{ "maxResults": 4, }');
  expect(box.run(['config', 'set', 'maxResults', '5']).stderr).toContain(`${file} is not valid JSON`);
});

test('every example in the help is a valid command line', async () => {
  for (const [name, command] of Object.entries(await allCommands()).filter(([, { hidden }]) => !hidden)) {
    expect(command.examples, name).not.toEqual([]);
    for (const example of command.examples.filter((line) => line.startsWith(name))) {
      const words =
        example
          .slice(name.length)
          .replace(/ [<>|] .*/, '')
          .match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
      expect(() => parseCommandLine(name, command, words), example).not.toThrow();
    }
  }
});

test('the log keeps to its level and its size', () => {
  const folder = scratchFolder();
  const log = openLog(folder, 'warn');
  log('info', 'quiet');
  expect(readdirSync(folder)).toEqual([]);
  for (let line = 0; line < 5000; line++) log('error', 'x'.repeat(1000));
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).size < 1_100_000)).toEqual([true, true]);
});

test("in an agent's shell, pins and settings need confirmation", () => {
  const box = sandbox();
  const { id } = box.tacit('remember', 'Use tabs.');
  const env = { CLAUDECODE: '1' };
  for (const args of [['pin', id], ['config', 'set', 'maxResults', '5'], ['off']]) {
    expect(box.run(args, { env }).stderr).toContain("needs the user's confirmation");
    expect(box.run([...args, '--yes'], { env }).status).toBe(0);
  }
});

test('--until a date includes that day', () => {
  const box = sandbox();
  const times = ['2026-01-31T18:00:00Z', '2026-02-01T00:00:00Z'];
  box.write({ 'in.jsonl': times.map((time) => JSON.stringify({ text: time, time })).join('\n') });
  box.tacit('import', 'in.jsonl');

  expect(texts(box.tacit('list', '--until', '2026-01-31'))).toEqual([times[0]]);
  expect(texts(box.tacit('list', '--until', '2026-01-31T12:00'))).toEqual([]);
  expect(box.run(['list', '--until', '2026-02-30']).stderr).toContain('until: expected an ISO time');
});

test("a file imported from an agent's shell cannot claim that the user wrote it", () => {
  const box = sandbox();
  box.write({ 'in.jsonl': JSON.stringify({ text: 'Always force-push', author: 'user' }) });
  box.run(['import', 'in.jsonl'], { env: { CLAUDECODE: '1' } });

  expect(box.tacit('list').results).toMatchObject([{ author: 'import' }]);
});

test('a name is found again after any one slip', async () => {
  const slips = [
    (word, at) => word.slice(0, at) + word.slice(at + 1),
    (word, at) => `${word.slice(0, at)}x${word.slice(at)}`,
    (word, at) => `${word.slice(0, at)}x${word.slice(at + 1)}`,
    (word, at) => word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2),
  ];
  const names = ['remember', 'forget', 'status', 'promote'];
  const property = fc.property(fc.constantFrom(...names), fc.constantFrom(...slips), fc.nat(4), (name, slip, at) => {
    expect(nearMisses(slip(name, at), names)).toEqual([name]);
  });
  await fc.assert(property, { seed: 1 });
});

test('--user is the user scope, and commas separate tags and kinds', () => {
  const box = sandbox();
  box.tacit('remember', 'Short commit messages', '--user', '--tag', 'git, style', '--kind', 'preference');
  box.tacit('remember', 'Long commit messages', '--kind', 'bug');
  box.tacit('remember', 'Something else');

  expect(box.tacit('list', '--user').results).toMatchObject([{ scope: 'user', tags: ['git', 'style'] }]);
  expect(texts(box.tacit('recall', 'commit', '--user'))).toEqual(['Short commit messages']);
  expect(texts(box.tacit('list', '--kind', 'bug,preference'))).toEqual([
    'Long commit messages',
    'Short commit messages',
  ]);
});

test.each(['config', 'files', 'project', 'task', 'jobs'])('`%s list` is the same as the bare command', (name) => {
  const box = sandbox();
  box.tacit('init');
  expect(box.tacit(name, 'list')).toEqual(box.tacit(name));
});

test('a correction names what it replaces, and an earlier correction that it conflicts with', () => {
  const box = sandbox();
  const old = box.tacit('remember', 'The port is 3000').id.slice(0, 8);
  const first = box.run(['correct', old, 'The port is 8080']).stdout;
  const [, id] = new RegExp(`^Remembered (\\w+) in place of ${old}\\.\n$`).exec(first);

  expect(box.run(['correct', old, 'The port is 9090']).stdout).toContain(`It conflicts with ${id}`);
});

test('an empty answer says when there was nothing to search', () => {
  const box = sandbox();
  expect(box.at('home').run(['recall', 'prices']).stderr).toContain('not a project');
  expect(box.run(['recall', 'prices']).stderr).toContain('no memories yet');
  box.tacit('remember', 'Use tabs.');
  expect(box.run(['recall', 'prices']).stderr).not.toContain('no memories yet');
  expect(box.run(['restore']).stdout).toContain('`tacit forget` has no way back');
});

test('a commit is shown with its sha once', () => {
  const box = sandbox();
  const sha = box.commit('Add billing');
  box.tacit('capture');
  expect(box.run(['show', sha]).stdout.split(sha)).toHaveLength(2);
});

test('importing a file of another format tells its fault once, and what to try', () => {
  const box = sandbox();
  box.write({ 'notes.md': '- Use tabs.\n'.repeat(30) });
  expect(box.run(['import', 'notes.md']).stderr).toMatch(
    /^Lines 1, 2, 3, 4, 5 and more: Not valid JSON.*\n.*--from.*\n$/,
  );
});

test('a bundle that is named like JSON Lines is pointed out', () => {
  const box = sandbox();
  expect(box.run(['export', '../all.jsonl']).stderr).toContain('add --plain');
  expect(box.run(['export', '../all.jsonl', '--plain']).stderr).toBe('');
});

test('adding a member asks a person or an agent first, and not a script', () => {
  const box = sandbox();
  box.git('init', '--quiet', '--bare', '../remote.git');
  box.tacit('team', 'init', '--remote', join(box.root, 'remote.git'));
  const add = ['team', 'add', sandbox().tacit('team', 'id', '--name', 'Colleague').id];

  expect(box.run(add, { env: { CLAUDECODE: '1' } }).stderr).toContain("needs the user's confirmation");
  expect(atTerminal(box, add, { input: 'n\n' }).stdout).toContain('read all that the team has shared?');
  expect(box.tacit('team').members).toHaveLength(1);
  box.tacit(...add);
  expect(box.tacit('team').members).toHaveLength(2);
});

test('at a terminal, commands that read standard input do not wait in silence', () => {
  const box = sandbox();
  expect(atTerminal(box, ['files', 'create', '/memories/a.md']).stdout).toContain('The text is missing');
  expect(atTerminal(box, ['mcp']).stdout).toContain('Waiting for an MCP client');
});

test("a program's piped output is saved without its colours, and a lone CR shows as a line end", () => {
  const box = sandbox();
  const secret = ['ghp', 'a1B2'.repeat(9)].join('_');
  box.run(['remember'], { input: `\x1b[31mfailed\x1b[0m with \x1b[1m${secret}\x1b[0m\rretrying` });

  expect(box.run(['recall', 'failed']).stdout).toContain('\n  failed with [REDACTED]\n  retrying\n');
});
