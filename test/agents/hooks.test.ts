import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOOK_EVENTS } from '../../src/adapters/agents/hook-protocol.js';
import { Workspace } from '../../src/operations/workspace/workspace.js';
import { CLI, filesHolding, sandbox, scratchFolder, texts } from '../support/sandbox.js';
import { EXCHANGES, jsonLines, PAYLOADS, put } from './fixtures.js';

const FACT = 'The staging database listens on port 6543.';
const INSTALL = { runtime: process.execPath, script: CLI };
const QUESTION = 'Which port does the staging database listen on?';

async function project(variables) {
  const box = sandbox({ TACIT_EMBEDDER: 'none', ...variables });
  box.commit('Start', { 'src/cart.ts': 'export const limit = 40;\n' });
  const memory = await box.open();
  await memory.remember({ text: FACT });
  const transcript = join(box.root, 'transcript.jsonl');
  /** Runs from the home folder, so that only the payload can name the project. */
  function hook(client, event, fields = {}, { as = client, ...more } = {}) {
    const input = JSON.stringify({ ...PAYLOADS[as](box.cwd, transcript), ...fields });
    const { status, stdout, stderr } = box.run(['hook', client, event], { input, cwd: box.env.HOME, ...more });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return stdout && JSON.parse(stdout);
  }
  const faults = async () =>
    (await memory.doctor()).findings.flatMap(({ name, detail }) => (name === 'Hooks' ? detail : [])).join('\n');
  return { box, memory, transcript, hook, faults };
}

const additionalContext = expect.stringContaining(FACT);
const nested = (hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext } });
const systemMessage = expect.stringContaining('recalled 1 memory');
const REPLIES = {
  claude: { ...nested('UserPromptSubmit'), systemMessage },
  codex: { ...nested('UserPromptSubmit'), systemMessage },
  copilot: { ...nested('UserPromptSubmit'), additionalContext },
  cursor: { additional_context: additionalContext, continue: true },
  gemini: { ...nested('BeforeAgent'), systemMessage },
};

test.for(Object.keys(REPLIES))('%s is answered in its own shape, and its exchange is captured once', async (client) => {
  const { box, memory, transcript, hook } = await project();
  expect(hook(client, 'prompt', { prompt: QUESTION })).toEqual(REPLIES[client]);
  put(transcript, jsonLines(EXCHANGES[client]('How large may a cart be?', 'A cart holds forty items.')));
  expect([hook(client, 'stop'), hook(client, 'end')]).toEqual(['', '']);
  expect(texts(await memory.list({ kind: 'turn' })).sort()).toEqual([
    'A cart holds forty items.',
    'How large may a cart be?',
  ]);
  expect(filesHolding(box.env.TACIT_HOME, 'staging')).toEqual([]);
});

test('prints nothing when there is nothing to say', async () => {
  const { hook, faults } = await project();
  expect(hook('gemini', 'prompt', { prompt: `<hook_context>${QUESTION}</hook_context>\n\nthanks` })).toBe('');
  expect(hook('claude', 'tool', { tool_name: 'Grep', tool_input: { path: 'src' } })).toBe('');
  expect(hook('claude', 'stop')).toBe('');
  expect(await faults()).toBe('');
});

test('a subagent that reads a cited file does not use up the memory for its parent', async () => {
  const { memory, hook } = await project();
  await memory.remember({ text: 'Forty is all that the printer fits.', citations: ['src/cart.ts:1'] });
  const read = (more) =>
    JSON.stringify(hook('claude', 'tool', { tool_name: 'Read', tool_input: { file_path: 'src/cart.ts' }, ...more }));
  expect([read({ agent_id: 'helper' }), read(), read()].map((reply) => reply.includes('printer'))).toEqual([
    true,
    true,
    false,
  ]);
});

test('Copilot, which runs no start hook after compaction, gets the start with its next prompt', async () => {
  const { hook } = await project();
  hook('copilot', 'prompt', { prompt: QUESTION });
  expect(hook('copilot', 'compact')).toBe('');
  const { additionalContext: text } = hook('copilot', 'prompt', { prompt: QUESTION });
  expect(text).toContain('<tacit-guide>');
  expect(text).toContain(FACT);
  expect(hook('copilot', 'prompt', { prompt: QUESTION })).toBe('');
});

test("Copilot's last words are found at the end of a session, when it names no transcript", async () => {
  const { box, memory, hook } = await project();
  put(
    join(box.env.HOME, '.copilot/session-state/s1/events.jsonl'),
    jsonLines(EXCHANGES.copilot('How large may a cart be?', 'A cart holds forty items.')),
  );
  hook('copilot', 'end', { transcriptPath: undefined });
  expect(texts(await memory.list({ kind: 'turn' }))).toContain('A cart holds forty items.');
});

test.for(['cursor', 'copilot'])("%s, running Claude Code's hook too, is answered once", async (as) => {
  const { memory, hook } = await project();
  const fields = { prompt: QUESTION, transcriptPath: undefined };
  expect(hook('claude', 'prompt', fields, { as })).toEqual(REPLIES[as]);
  await memory.setup({ clients: [as], repository: false, install: INSTALL });
  expect(hook('claude', 'start', fields, { as })).toBe('');
  expect(JSON.stringify(hook(as, 'start'))).toContain('tacit-guide');
});

test("a conversation stays with its project when Claude Code's shell moves into another", async () => {
  const { box, memory, transcript, hook } = await project();
  const nested = box.repository('project/vendor/library');
  const more = { env: { CLAUDE_PROJECT_DIR: box.cwd } };
  put(transcript, jsonLines(EXCHANGES.claude('How large may a cart be?', 'A cart holds forty items.')));
  expect(hook('claude', 'prompt', { cwd: nested.cwd, prompt: QUESTION }, more)).toEqual(REPLIES.claude);
  hook('claude', 'stop', { cwd: nested.cwd }, more);
  expect([texts(await memory.list({ kind: 'turn' })).length, texts(nested.tacit('list'))]).toEqual([2, []]);

  box.git('worktree', 'add', '--quiet', '-b', 'topic', '../topic');
  expect(JSON.stringify(hook('claude', 'start', { cwd: box.at('topic').cwd }, more))).toContain('on topic');
});

async function whileLocked(box, act) {
  const workspace = await Workspace.open({ cwd: box.cwd, env: box.env }, { surface: 'library', author: 'user' });
  (await workspace.storeFor('repo')).write(act);
  await workspace.close();
}

test('while the store is locked hooks answer, give nothing twice, and put it on record later', async () => {
  const { box, memory, hook } = await project();
  await memory.remember({ text: 'Forty is all that the printer fits.', citations: ['src/cart.ts:1'] });
  const ask = () => hook('claude', 'prompt', { prompt: QUESTION });
  const read = () => hook('claude', 'tool', { tool_name: 'Read', tool_input: { file_path: 'src/cart.ts' } });
  await whileLocked(box, () => {
    expect([ask(), ask()]).toEqual([REPLIES.claude, '']);
    expect([JSON.stringify(read()), read()]).toEqual([expect.stringContaining('printer'), '']);
  });
  expect([ask(), read()]).toEqual(['', '']);
  expect((await memory.injections()).injections.map(({ event }) => event)).toEqual(['file', 'prompt']);
  expect(readdirSync(join(box.env.TACIT_HOME, 'data/hooks'))).toEqual(['claude.ran']);
});

test('a compaction while the store is locked still lets a memory come again, once', async () => {
  const { box, hook } = await project();
  // Later work keeps the fact out of the packet.
  for (const number of [1, 2, 3, 4, 5]) box.tacit('remember', `Ticket ${number} is closed.`);
  const ask = () => hook('claude', 'prompt', { prompt: QUESTION });
  ask();
  await whileLocked(box, () => {
    const started = JSON.stringify(hook('claude', 'start', { source: 'compact' }));
    expect([started.includes('<tacit-guide>'), started.includes(FACT)]).toEqual([true, false]);
  });
  expect([ask(), ask()]).toEqual([REPLIES.claude, '']);
});

test('the notes of a conversation that nobody took up again go after a month', async () => {
  const { box, hook } = await project();
  const notes = join(box.env.TACIT_HOME, 'data/hooks');
  for (const sessionId of ['old', 'new']) hook('copilot', 'compact', { sessionId, transcriptPath: undefined });
  utimesSync(join(notes, 'old.compacted'), 0, 0);
  hook('copilot', 'start');
  expect(readdirSync(notes).sort()).toEqual(['copilot.ran', 'new.compacted']);
});

test('a whole conversation leaves nothing in the work tree', async () => {
  const { box, memory, transcript, hook, faults } = await project();
  put(transcript, jsonLines(EXCHANGES.copilot('Remember that carts hold forty items.', 'Noted.')));
  const fields = { prompt: QUESTION, toolName: 'view', toolArgs: { path: 'src/cart.ts' } };
  for (const event of HOOK_EVENTS) hook('copilot', event, fields, { cwd: box.cwd });
  expect(texts(await memory.list())).toContain('Carts hold forty items.');
  expect([box.git('status', '--porcelain', '--ignored'), await faults()]).toEqual(['', '']);
});

test('a payload of a gigabyte is refused in a small heap', async () => {
  const { box, hook, faults } = await project();
  const huge = put(join(box.root, 'huge.json'), '{"prompt": "');
  truncateSync(huge, 1024 ** 3);
  const input = openSync(huge, 'r');
  const env = { NODE_OPTIONS: '--max-old-space-size=128' };
  expect(hook('claude', 'prompt', {}, { input: undefined, stdio: [input, 'pipe', 'pipe'], env })).toBe('');
  closeSync(input);
  expect(await faults()).toContain('over 32 MB');
});

test('a key command that needs a second serves hooks', async () => {
  const { hook } = await project({ TACIT_KEY_COMMAND: `sleep \${DELAY:-0}; echo ${'ab'.repeat(32)}` });
  expect(hook('claude', 'prompt', { prompt: QUESTION }, { env: { DELAY: '1' } })).toEqual(REPLIES.claude);
});

// Each obstacle lasts for as long as the hook runs. How soon it gives up is measured in bench/hook-faults.ts.
describe('a hook gives up, exits 0 and tells doctor', () => {
  test('when the store is locked, and captures the exchange the next time', async () => {
    const { box, memory, transcript, hook, faults } = await project();
    put(transcript, jsonLines(EXCHANGES.claude('How large may a cart be?', 'A cart holds forty items.')));
    await whileLocked(box, () => expect(hook('claude', 'stop')).toBe(''));
    expect(await faults()).toMatch(/claude stop hook failed in project .*store_busy/);
    hook('claude', 'stop');
    expect(texts(await memory.list({ kind: 'turn' }))).toHaveLength(2);
  });

  test('when the key is missing', async () => {
    const { hook, faults } = await project({ TACIT_KEY: 'ab'.repeat(32) });
    expect(hook('codex', 'prompt', { prompt: QUESTION }, { env: { TACIT_KEY: '' } })).toBe('');
    expect(await faults()).toContain('the key was missing');
  });

  test('when the key command does not answer', async () => {
    const { box, hook, faults } = await project({
      TACIT_KEY_COMMAND: `while [ -e "$HOME/locked" ]; do sleep 0.1; done; echo ${'ab'.repeat(32)}`,
    });
    const lock = put(join(box.env.HOME, 'locked'), '');
    expect(hook('codex', 'prompt', { prompt: QUESTION })).toBe('');
    rmSync(lock);
    expect(await faults()).toContain('slow_key');
  });

  test.runIf(process.platform === 'linux').for(['the launcher', 'no launcher'])(
    'when the keychain does not answer, with %s',
    async (how) => {
      const XDG_RUNTIME_DIR = scratchFolder();
      const { box, memory, hook } = await project({ TACIT_HOME: '', XDG_RUNTIME_DIR });
      const manifest = join((await memory.keys()).folder, 'store.json');
      const { launcher } = await memory.setup({ clients: [], repository: false, install: INSTALL });
      await memory.close();
      const working = readFileSync(manifest, 'utf8');
      put(manifest, working.replace('"file"', '"keychain"'));
      const silentBus = createServer().listen(join(XDG_RUNTIME_DIR, 'bus'));
      onTestFinished(() => void silentBus.close());
      const input = JSON.stringify(PAYLOADS.claude(box.cwd));
      const options = { input, env: box.env, encoding: 'utf8', timeout: 20_000 };
      const [program, ...args] = how === 'the launcher' ? [launcher] : [process.execPath, CLI];
      expect(spawnSync(program, [...args, 'hook', 'claude', 'start'], options)).toMatchObject({
        status: 0,
        stdout: '',
        stderr: '',
      });

      expect(hook('claude', 'prompt', { prompt: QUESTION })).toBe('');
      put(manifest, working);
      expect(box.run(['doctor']).stdout).toContain('slow_key');
    },
  );

  test('when its input or its arguments are malformed', async () => {
    const { box, hook, faults } = await project();
    for (const input of ['', '{"prompt": "tor', '[]', '{"session_id": 7}', Buffer.from([0xff, 0xfe, 0])])
      expect(hook('gemini', 'prompt', {}, { input })).toBe('');
    expect(box.run(['hook', 'nobody'])).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.stringContaining('--help'),
    });
    expect(await faults()).toMatch(/gemini prompt .*bad_payload.*\n.*bad_arguments/);
  });

  test('when its input never comes, yet answers a whole one on a pipe that stays open', async () => {
    const { box, faults } = await project();
    expect(await box.start([CLI, 'hook', 'codex', 'prompt']).done).toEqual({ status: 0, stdout: '', stderr: '' });
    expect(await faults()).toContain('bad_payload');
    const { child, done } = box.start([CLI, 'hook', 'claude', 'prompt']);
    child.stdin.write(`\uFEFF${JSON.stringify({ ...PAYLOADS.claude(box.cwd), prompt: QUESTION })}\r\n`);
    expect(JSON.parse((await done).stdout)).toEqual(REPLIES.claude);
    const long = box.start([CLI, 'hook', 'claude', 'start']);
    long.child.stdin.write(JSON.stringify({ ...PAYLOADS.claude(box.cwd), output: '}'.repeat(2e6) }));
    expect((await long.done).stdout).toContain('tacit-guide');
  });
});
