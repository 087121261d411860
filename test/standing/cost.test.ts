import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WordFilter, wordHash } from '../../src/core/citations/word-filter.js';
import { sandbox, scratchFolder } from '../support/sandbox.js';
import { cited, RETRY } from './support.js';

/** Longer than a file counts as too fresh to judge by its times. */
const settle = () => sleep(60);

/** Gives the git commands that this process has run since it was last asked. */
function traceGit() {
  const file = join(scratchFolder(), 'trace');
  vi.stubEnv('GIT_TRACE', file);
  onTestFinished(() => void vi.unstubAllEnvs());
  return () => {
    const commands = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).match(/(?<=built-in: git )\S+/g) ?? [];
    rmSync(file);
    return commands;
  };
}

const fillers = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`lib/file${n}.ts`, `export const n${n} = ${n};\n`]));

async function citedBy(memory, text) {
  const { citations } = await memory.show({ id: (await memory.remember({ text })).id });
  return citations.map(({ path }) => path);
}

test('in a tiny repository, a name that no file has starts no git', async () => {
  const { memory } = await cited();
  const ran = traceGit();
  expect(await citedBy(memory, 'getUserById is slow on Node.js')).toEqual([]);
  expect(ran()).toEqual([]);
});

test.each([3, 100])('among %i files, later saves start no git and still see each edit', async (count) => {
  const box = sandbox();
  box.commit('Add', { ...fillers(count), 'src/retry.ts': RETRY, '.gitignore': 'built.js\n', 'built.js': RETRY });
  const memory = await box.open();
  await memory.remember({ text: 'The store exists' });
  await settle();
  for (const text of ['uploadWithRetry gives up', 'Nobody awaits uploadWithRetry'])
    expect(await citedBy(memory, text)).toEqual(['src/retry.ts']);
  const ran = traceGit();
  expect(await citedBy(memory, 'Tests stub uploadWithRetry')).toEqual(['src/retry.ts']);
  expect(ran()).toEqual([]);

  box.write({ 'lib/file1.ts': 'export function parseInvoice() {}\n' });
  await settle();
  expect(await citedBy(memory, 'parseInvoice is a stub')).toEqual(['lib/file1.ts']);
  box.write({ 'src/deep/new.ts': 'export function sendReceipt() {}\n' });
  await settle();
  expect(await citedBy(memory, 'sendReceipt does nothing')).toEqual(['src/deep/new.ts']);
  expect(ran()).toEqual(['ls-files']);
  box.write({ '.gitignore': '' });
  await settle();
  expect(await citedBy(memory, 'There are two of uploadWithRetry')).toEqual([]);
});

test('code that is gone is searched for once, and again when a nearby file is edited', async () => {
  const { box, memory, id } = await cited();
  box.commit('Add more', { ...fillers(100), 'src/upload.ts': 'export {};\n' });
  box.write({ 'src/retry.ts': 'export {};\n' });
  await settle();
  const place = async () => (await memory.show({ id })).citations[0];
  const ran = traceGit();
  expect(await place()).toMatchObject({ state: 'gone' });
  expect(ran()).toContain('ls-files');
  expect(await place()).toMatchObject({ state: 'gone' });
  expect(ran()).toEqual([]);
  box.write({ 'src/upload.ts': RETRY });
  expect(await place()).toMatchObject({ state: 'valid', path: 'src/upload.ts' });
});

test('a recall finds code in a file whose edits git was told to overlook', async () => {
  const box = sandbox();
  box.commit('Add', { 'src/retry.ts': RETRY, 'src/upload.ts': '' });
  const memory = await box.open();
  const { id } = await memory.remember({ text: 'Three tries', citations: ['src/retry.ts#uploadWithRetry'] });
  box.git('update-index', '--assume-unchanged', 'src/upload.ts');
  box.write({ 'src/retry.ts': '', 'src/upload.ts': RETRY });
  expect((await memory.show({ id })).citations).toMatchObject([{ state: 'valid', path: 'src/upload.ts' }]);
});

test('a word filter holds every word of its text, and few others', async () => {
  const holdsAll = (text) => {
    const filter = new WordFilter(Buffer.from(text));
    return (text.match(/[\w$]+/g) ?? []).every((word) => filter.mayHold(wordHash(word)));
  };
  await fc.assert(fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), holdsAll), { seed: 1 });
  const filter = new WordFilter(Buffer.from(RETRY));
  const passed = Array.from({ length: 1000 }, (_, n) => filter.mayHold(wordHash(`absent${n}`))).filter(Boolean);
  expect(passed.length).toBeLessThan(20);
});

test("a product's name starts no search", async () => {
  const box = sandbox();
  box.commit('Add', { ...fillers(100), 'src/host.ts': 'export class GitHub {}\n' });
  const memory = await box.open();
  await memory.remember({ text: 'The store exists' });
  const ran = traceGit();
  expect(await citedBy(memory, 'GitHub runs the TypeScript build on macOS')).toEqual([]);
  expect(ran()).toEqual([]);
  expect(await citedBy(memory, '`GitHub` is still empty')).toEqual(['src/host.ts']);
});
