import { closeSync, openSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

const GIGABYTE = 1024 ** 3;
/** A process that read all of its input would run out of heap. */
const env = { NODE_OPTIONS: '--max-old-space-size=128' };

test.each([
  [['remember'], /over the limit of 1 MB/],
  [['files', 'create', '/memories/big.md'], /over the limit of 1 MB/],
  [['import', 'huge.txt'], /16 MB/],
  [['remember', 'About a huge file', '--cite', 'huge.txt:1-2'], /4 MB/],
])('%j refuses a gigabyte in a small heap, and stores nothing', (args, cause) => {
  const box = sandbox();
  const file = join(box.cwd, 'huge.txt');
  writeFileSync(file, `{"text":"${'x'.repeat(100_000)}`);
  truncateSync(file, GIGABYTE);
  const input = openSync(file, 'r');
  const { status, stderr } = box.run(args, { env, stdio: [input, 'pipe', 'pipe'] });
  closeSync(input);

  expect([status, stderr]).toEqual([1, expect.stringMatching(cause)]);
  expect(box.tacit('list').results).toEqual([]);
});

test.each([
  ['recall', { query: 'word '.repeat(30_000) }, /100 KB/],
  ['remember', { text: 'Tagged', tags: Array.from({ length: 101 }, (_, tag) => `t${tag}`) }, /tags: .*100/],
  ['remember', { text: 'Named', ref: 'r'.repeat(4097) }, /ref/],
  ['remember', { text: 'Cited', citations: Array(101).fill('a.ts') }, /citations: .*100/],
  ['remember', { summary: { topic: 'Long', decisions: ['x'.repeat(2_000_000)] } }, /1 MB/],
])('%s refuses input past limit %#', async (name, input, cause) => {
  await expect((await sandbox().open())[name](input)).rejects.toThrow(cause);
});
