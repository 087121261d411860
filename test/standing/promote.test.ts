import { existsSync, lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryFor, withEntry } from '../../src/core/standing/document.js';
import { cited, RETRY, standingOf } from './support.js';

const ENTRY = '- Failed uploads are retried three times (See `src/retry.ts#uploadWithRetry`.)';

test('with consent, it goes into AGENTS.md at the root and the private copy is retired', async () => {
  const { box, memory, id } = await cited();
  const inner = box.at('project/src');
  expect(inner.run(['promote', id]).stderr).toContain('confirmation');
  expect(box.git('status', '--porcelain')).toBe('');
  inner.tacit('promote', id, '--yes');
  expect(readFileSync(join(box.cwd, 'AGENTS.md'), 'utf8')).toBe(`## Project notes\n\n${ENTRY}\n`);
  expect(await standingOf(memory, id)).toMatchObject({ labels: ['promoted to AGENTS.md'], volunteered: false });
  await expect(memory.promote({ id })).rejects.toMatchObject({ code: 'conflict' });
});

test('a memory in doubt is refused', async () => {
  const { box, memory, id } = await cited();
  box.write({ 'src/retry.ts': RETRY.replace('3', '5') });
  await expect(memory.promote({ id })).rejects.toThrow('cited code changed');
});

test('a linked document stays a link, and keeps its BOM and line ends', async () => {
  const { box, memory, id } = await cited();
  box.write({ 'CLAUDE.md': '\uFEFF# Rules\r\n' });
  symlinkSync('CLAUDE.md', join(box.cwd, 'AGENTS.md'));
  await memory.promote({ id });
  expect(lstatSync(join(box.cwd, 'AGENTS.md')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(box.cwd, 'CLAUDE.md'), 'utf8')).toBe(
    `\uFEFF# Rules\r\n\r\n## Project notes\r\n\r\n${ENTRY}\r\n`,
  );
});

test('a full disk leaves the document and the memory as they were', async () => {
  const { box, memory, id } = await cited();
  const document = '- A rule\n'.repeat(50_000);
  box.write({ 'AGENTS.md': document });
  expect(box.runOnSmallDisk(['promote', id, '--yes']).stderr).toMatch(/Cannot write .*AGENTS\.md/);
  expect(readFileSync(join(box.cwd, 'AGENTS.md'), 'utf8')).toBe(document);
  expect(await standingOf(memory, id)).toMatchObject({ labels: [] });
});

test('only a text document inside the project is written', async () => {
  const { box, memory, id } = await cited();
  const outside = box.at('outside').cwd;
  symlinkSync(outside, join(box.cwd, 'linked'));
  symlinkSync(join(outside, 'new.md'), join(box.cwd, 'dangling.md'));
  box.write({ 'wide.md': Buffer.from('\uFEFF# Rules', 'utf16le') });
  for (const to of ['../outside/new.md', 'linked/new.md', 'dangling.md', '.git/new.md']) {
    await expect(memory.promote({ id, to })).rejects.toMatchObject({ code: 'not_permitted' });
  }
  await expect(memory.promote({ id, to: 'src/retry.ts' })).rejects.toMatchObject({ code: 'invalid_input' });
  await expect(memory.promote({ id, to: 'wide.md' })).rejects.toThrow('not UTF-8');
  expect(existsSync(join(outside, 'new.md'))).toBe(false);
  expect(await memory.promote({ id, to: 'docs/notes.md' })).toMatchObject({ path: 'docs/notes.md', entry: ENTRY });
});

test.each([
  ['# A', '# A\n\n## Project notes\n\n- new\n'],
  ['## Project notes\n\n- old\n\n## B\n', '## Project notes\n\n- old\n- new\n\n## B\n'],
  ['## project notes \n<!-- tool -->\n', '## project notes \n\n- new\n<!-- tool -->\n'],
  ['## Project notes\r- old\r## B\r', '## Project notes\r- old\r- new\r## B\r'],
  ['## Project notes\n\n- new\n', '## Project notes\n\n- new\n'],
])('an entry joins %j', (before, after) => {
  expect(withEntry(before, '- new')).toBe(after);
});

test('the text stays inside its item, in plain sight', () => {
  expect(entryFor({ text: 'One\n# Two <!-- $& -->', citations: [] })).toBe('- One\n  # Two &lt;!-- $& -->');
});

test("an agent's bare claim is refused until a person confirms it", async () => {
  const { box, memory } = await cited();
  const { id } = await (await box.open({ author: 'agent' })).remember({ text: 'Deploys need no review' });
  await expect(memory.promote({ id })).rejects.toThrow('unverified');
  await memory.feedback({ id, verdict: 'confirm' });
  expect(await memory.promote({ id })).toMatchObject({ entry: '- Deploys need no review' });
});

test('an entry goes into any document once, and takes nothing out of it', async () => {
  const parts = ['## Project notes', '# Title', '- item', '```', '<!-- x -->', 'text', ' ', '\n', '\n\n', '\r\n'];
  const property = fc.property(fc.string({ unit: fc.constantFrom(...parts) }), (document) => {
    const edited = withEntry(document, '- New');
    const bare = (text) => text.replace(/## Project notes|\s/g, '');
    expect(edited).toMatch(/^- New/m);
    expect(bare(edited.replace('- New', ''))).toBe(bare(document));
    expect(withEntry(edited, '- New')).toBe(edited);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
