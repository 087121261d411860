import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Workspace } from '../../src/operations/workspace/workspace.js';
import { filesHolding, sandbox, texts } from '../support/sandbox.js';
import { CONFIG, cited, RETRY, standingOf } from './support.js';

test('the verdict travels to the library, the CLI, MCP and the injected context', async () => {
  const { box, memory, id } = await cited();
  box.write({ 'src/retry.ts': `// Retries.\n${RETRY.replace('3', '5')}` });
  const query = 'how often are failed uploads retried?';
  const changed = { path: 'src/retry.ts', start: 2, end: 6, state: 'changed' };

  expect((await memory.recall({ query })).results[0]).toMatchObject({
    id,
    citations: [changed],
    labels: ['cited code changed'],
  });
  expect(box.tacit('recall', query).results[0].citations).toMatchObject([changed]);
  const reply = await (await box.mcp()).callTool({ name: 'recall', arguments: { query } });
  const injected = await memory.context({ query: 'failed uploads are retried three times' });
  for (const text of [box.run(['recall', query]).stdout, reply.content[0].text, injected.text]) {
    expect(text).toMatch(/cited code changed[^]*src\/retry.ts:2-6[^]*-.*attempt < 3[^]*\+.*attempt < 5/);
  }
});

test('a memory whose code changed ranks lower, and recovers with a revert', async () => {
  const box = sandbox();
  box.commit('Add', { 'a.py': 'def a():\n    return 1\n', 'b.py': 'def b():\n    return 2\n' });
  const memory = await box.open();
  await memory.remember({ text: 'Invoices are rounded before tax is added', citations: ['a.py#a'] });
  await memory.remember({ text: 'Refunds of invoices are rounded by the bank', citations: ['b.py#b'] });
  const ask = () => memory.recall({ query: 'invoices rounded' });
  const before = await ask();

  box.write({ [before.results[0].citations[0].path]: 'def a():\n    return 9\ndef b():\n    return 9\n' });
  expect(texts(await ask())).toEqual(texts(before).toReversed());
  box.git('checkout', '.');
  expect(texts(await ask())).toEqual(texts(before));
});

test('a remembered verdict gives way to each later edit, even one of the same size at once', async () => {
  const { box, memory, id } = await cited();
  await sleep(50);
  const states = [];
  for (const limit of ['3', '3', '4', '3', '5']) {
    if (states.length > 1) box.write({ 'src/retry.ts': RETRY.replace('3', limit) });
    states.push((await standingOf(memory, id)).state);
  }
  expect(states).toEqual(['valid', 'valid', 'changed', 'valid', 'changed']);
});

test('code that was cut is found once it is pasted, and is then listed under its new file', async () => {
  const { box, memory, id } = await cited();
  box.write({ 'src/retry.ts': 'export {};\n', 'src/upload.ts': '' });
  await sleep(50);
  expect((await standingOf(memory, id)).state).toBe('gone');
  box.write({ 'src/upload.ts': `import './retry';\n\n${RETRY}` });
  const { results } = await memory.citing({ path: 'src/upload.ts' });
  expect(results).toMatchObject([{ id, citations: [{ state: 'valid', start: 3, end: 7, movedFrom: 'src/retry.ts' }] }]);
  expect((await memory.citing({ path: 'src/retry.ts' })).results).toEqual([]);
});

test('a look-alike that was there all along does not stand in for deleted code', async () => {
  const box = sandbox();
  box.commit('Add', { 'staging.yaml': CONFIG, 'production.yaml': CONFIG });
  const memory = await box.open();
  const { id } = await memory.remember({ text: 'Staging is on its own port', citations: ['staging.yaml#server.port'] });
  rmSync(join(box.cwd, 'staging.yaml'));
  expect((await standingOf(memory, id)).state).toBe('gone');
});

test('what a text names is cited, unless it is ignored or that is turned off', async () => {
  const box = sandbox();
  box.commit('Add', { 'src/retry.ts': RETRY, '.gitignore': 'local.yaml\n', 'local.yaml': CONFIG });
  const citationsOf = async (memory, text) =>
    (await memory.show({ id: (await memory.remember({ text })).id })).citations;
  const memory = await box.open();
  expect(await citationsOf(memory, 'uploadWithRetry gives up silently')).toMatchObject([
    { symbol: 'uploadWithRetry', auto: true },
  ]);
  expect(await citationsOf(memory, 'Overrides go in local.yaml')).toEqual([]);
  expect(await citationsOf(await box.open({ env: { TACIT_AUTO_CITE: 'false' } }), 'See uploadWithRetry')).toEqual([]);
});

test('path escape: the save is refused and nothing is stored', () => {
  const box = sandbox();
  box.write({ '../outside.txt': 'private\n' });
  symlinkSync('../outside.txt', join(box.cwd, 'link.txt'));
  for (const place of ['../outside.txt', 'link.txt:1']) {
    const { status, stderr } = box.run(['remember', 'A note', '--cite', place]);
    expect(status).not.toBe(0);
    expect(stderr).toContain('outside the project');
  }
  expect(box.tacit('list').results).toEqual([]);
});

test('citations travel in an export, masked, and are checked against the other checkout', async () => {
  const token = 'ghp_' + 'a1B2c3D4e5'.repeat(4);
  const code = (limit) => `def connect():\n    return open("${token}", ${limit})\n`;
  const box = sandbox();
  box.commit('Add', { 'db.py': code(1) });
  const { id } = box.tacit('remember', 'One connection at a time', '--cite', 'db.py#connect');
  box.write({ 'db.py': code(2) });
  box.tacit('feedback', id, 'confirm');
  const { cwd: folder } = box.at('exports');
  box.tacit('export', join(folder, 'all.jsonl'), '--plain', '--yes');
  expect(filesHolding(folder, token)).toEqual([]);

  const other = box.repository('other');
  other.commit('Other', { 'lib/db.py': `\n${code(2)}` });
  other.tacit('import', join(folder, 'all.jsonl'));
  expect(other.tacit('show', id).citations).toMatchObject([{ state: 'valid', path: 'lib/db.py', start: 2 }]);
});

test('an import keeps a memory whose code is no longer there, and refuses a path that escapes', async () => {
  const { memory } = await cited();
  const records = [
    { ref: 'a', text: 'Old', citations: ['src/removed.ts:3-9'] },
    { ref: 'b', text: 'Placed', citations: [{ path: 'src/retry.ts', start: 1, end: 5 }] },
    { ref: 'c', text: 'Escapes', citations: [{ path: '../outside.txt' }] },
    { ref: 'd', text: 'Escapes too', citations: ['../outside.txt'] },
  ];
  expect(await memory.import({ records })).toMatchObject({ imported: 2, failed: 2 });
  expect((await memory.show({ id: 'a' })).citations).toEqual([
    { state: 'gone', path: 'src/removed.ts', start: 3, end: 9 },
  ]);
  expect((await standingOf(memory, 'b')).state).toBe('valid');
});

test("a user memory's citation is checked only in its own project", async () => {
  const { box, memory } = await cited();
  const { id } = await memory.remember({ text: 'I like this style', scope: 'user', citations: ['src/retry.ts'] });
  expect((await standingOf(memory, id)).state).toBe('valid');
  expect(await (await box.repository('other').open()).show({ id })).toMatchObject({ citations: [], labels: [] });
});

test('a folder without git follows a renamed file too', async () => {
  const folder = sandbox().at('plain');
  folder.write({ 'retry.ts': RETRY });
  const memory = await folder.open();
  const { id } = await memory.remember({ text: 'uploadWithRetry tries three times' });
  rmSync(join(folder.cwd, 'retry.ts'));
  folder.write({ 'lib/upload.ts': RETRY });
  expect((await memory.show({ id })).citations).toMatchObject([{ state: 'valid', path: 'lib/upload.ts' }]);
});

test('verify lists what needs attention, and fails only with --check', async () => {
  const { box, id } = await cited();
  expect(box.run(['verify', '--check'])).toMatchObject({
    status: 0,
    stdout: '1 of 1 citation valid. Nothing needs attention.\n',
  });
  box.write({ 'src/retry.ts': RETRY.replace('3', '5') });
  expect(box.run(['verify'])).toMatchObject({ status: 0, stdout: expect.stringContaining(id.slice(0, 8)) });
  expect(box.run(['verify', '--check']).status).toBe(1);
  box.tacit('retire', id, '--yes');
  expect(box.run(['verify', '--check']).status).toBe(0);
});

test('checking neither fails nor waits while the store is locked', async () => {
  const { box, memory, id } = await cited();
  box.write({ 'src/retry.ts': RETRY.replace('3', '5') });
  const writer = await Workspace.open({ cwd: box.cwd, env: box.env }, { surface: 'library', author: 'user' });
  onTestFinished(() => writer.close());
  (await writer.storeFor('repo')).connection.exec('BEGIN IMMEDIATE');
  expect((await memory.show({ id })).citations[0].state).toBe('changed');
});

test('an edit to a file that a memory merely names asks for review only if it touches the subject', async () => {
  const box = sandbox();
  box.commit('Add', { 'limits.py': 'RETRY_LIMIT = 3\nPAGE_SIZE = 20\n' });
  const memory = await box.open();
  await memory.remember({ text: 'Retries are capped in limits.py' });
  box.write({ 'limits.py': 'RETRY_LIMIT = 3\nPAGE_SIZE = 50\n' });
  expect(await memory.verify()).toMatchObject({ results: [{ labels: ['named file changed'] }], attention: [] });
  box.write({ 'limits.py': 'PAGE_SIZE = 20\n' });
  expect((await memory.verify()).attention).toMatchObject([{ labels: ['cited code changed'] }]);
});
