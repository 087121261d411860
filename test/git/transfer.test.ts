import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { Decrypter } from 'age-encryption';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fileKeyOf, seal, unseal } from '../../src/adapters/bundles/seal.js';
import { TacitError } from '../../src/core/errors.js';
import { CLI, texts } from '../support/sandbox.js';
import { quietSandbox, subjectsIn } from './support.js';

const KEY = 'ab'.repeat(32);
const everything = async (memory) => (await memory.list({ all: true, limit: 1000 })).results;

async function filled(variables) {
  const box = quietSandbox(variables);
  box.commit('Add billing', { 'pay.ts': 'export const cents = 100;\n' });
  const memory = await box.open();
  await memory.capture();
  await memory.startTask({ title: 'Billing' });
  const old = await memory.remember({ text: 'Port is 3000', tags: ['net'] });
  await memory.pin({ id: (await memory.correct({ id: old.id, text: 'Port is 8080\u2028日本語' })).id });
  await memory.finishTask();
  return { box, memory, file: join(box.root, 'out') };
}

describe('JSON Lines', () => {
  test('a script exports one memory a line, privately, and another machine gets it all', async () => {
    const { box, memory, file } = await filled();
    writeFileSync(file, 'earlier', { mode: 0o644 });
    expect(box.tacit('export', file, '--plain').exported).toBe(4);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(
      readFileSync(file, 'utf8')
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line).kind),
    ).toEqual(['commit', 'task', 'context', 'context']);

    const other = quietSandbox();
    expect(other.tacit('import', file).imported).toBe(4);
    expect(other.tacit('import', file)).toMatchObject({ imported: 0, skipped: 4 });
    expect(await everything(await other.open())).toEqual(await everything(memory));
    expect(other.tacit('task', 'list').tasks).toEqual([]);
  });

  test('a pipe gets the records and nothing else', async () => {
    const { box } = await filled();
    const script = '"$0" "$1" export /dev/stdout --plain | cat';
    const { stdout } = spawnSync('sh', ['-c', script, process.execPath, CLI], {
      cwd: box.cwd,
      env: box.env,
      encoding: 'utf8',
    });
    expect(
      stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line).kind),
    ).toEqual(['commit', 'task', 'context', 'context']);
  });

  test.each([[[]], [['--plain']]])("an agent's export %j needs confirmation", (options) => {
    const box = quietSandbox({ CLAUDECODE: '1' });
    expect(box.run(['export', 'out', ...options]).stderr).toContain("needs the user's confirmation");
    expect(box.git('status', '--porcelain')).toBe('');
  });

  test('an endless line is refused as soon as it passes the limit', async () => {
    const box = quietSandbox();
    box.write({ in: '{"text":"One"}\n' });
    truncateSync(join(box.cwd, 'in'), 2 ** 40);
    expect(await (await box.open()).importFile({ file: 'in' })).toMatchObject({
      imported: 1,
      errors: [{ line: 2, message: expect.stringMatching(/16 MB.*not read/) }],
    });
  });

  test('bad lines are reported by number and the good ones go in', async () => {
    const box = quietSandbox();
    const lines = [
      '\uFEFF{"text":"One"}\r',
      '',
      '{"text":',
      `{"text":"${'x'.repeat(2 * 2 ** 20)}"}`,
      '{"kind":"bug"}',
      'null',
      '{"text":"Two"}',
    ];
    box.write({ in: Buffer.concat([Buffer.from(lines.join('\n')), Buffer.from('\n{"text":"caf\xe9"}', 'latin1')]) });
    const { status, stderr } = box.run(['import', 'in']);

    expect(status).toBe(1);
    expect(stderr).toMatch(/^Line 3: Not valid JSON.*\nLine 4: .*1 MB.\nLine 5: text.*\nLine 6: .*\nLine 8: Not UTF-8/);
    expect(texts(box.tacit('list'))).toEqual(['Two', 'One']);
  });

  test.each([
    [['import', 'missing'], 'no such file'],
    [['import', '.'], 'it is a folder'],
    [['import', 'x', '--dry-run'], 'only with --from'],
    [['export', '-', '--plain'], 'name of a file'],
    [['export', 'no/folder'], 'no such file'],
    [['export', '.', '--plain'], 'it is a folder'],
  ])('%j names the cause', (args, cause) => {
    expect(quietSandbox().run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });
});

describe('bundles', () => {
  test.each([KEY, 'a long passphrase'])(
    'made under the key %s, they merge as a union, tombstones included',
    async (TACIT_KEY) => {
      const { memory, file } = await filled({ TACIT_KEY });
      const { id } = await memory.remember({ text: 'A mistake' });
      await memory.exportFile({ file });
      const other = await quietSandbox({ TACIT_KEY }).open();
      await other.importFile({ file });
      expect(await everything(other)).toEqual(await everything(memory));

      await other.remember({ text: 'Only there' });
      await memory.forget({ id });
      await memory.exportFile({ file });
      expect(await other.importFile({ file })).toMatchObject({ imported: 0, forgotten: 1 });
      expect(texts(await other.list({ limit: 2 }))).toEqual(['Only there', 'Port is 8080\u2028日本語']);
    },
  );

  test("the store's key opens them after a rotation, and elsewhere once exported", async () => {
    const { box, file } = await filled();
    box.tacit('export', file);
    const { key } = box.tacit('key', 'export', '--yes');
    box.tacit('key', 'rotate', '--yes');
    expect(box.tacit('import', file).skipped).toBe(4);
    expect(quietSandbox({ TACIT_KEY: key }).tacit('import', file).imported).toBe(4);
  });

  test('under a passphrase, they are plain age around gzip', async () => {
    const { box, file } = await filled();
    box.run(['export', file, '--passphrase'], { input: 'open sesame\n' });
    const decrypter = new Decrypter();
    decrypter.addPassphrase('open sesame');
    expect(gunzipSync(await decrypter.decrypt(readFileSync(file))).toString()).toMatch(
      /^{"format":"tacit-bundle","version":1}\n/,
    );

    const other = quietSandbox();
    expect(other.run(['import', file]).stderr).toContain('--passphrase');
    expect(other.run(['import', file, '--passphrase'], { input: 'open sesame' }).stdout).toBe('Imported 4 memories.\n');
  });

  test('a wrong key or damage anywhere changes nothing', async () => {
    const box = quietSandbox({ TACIT_KEY: KEY });
    const [memory, file] = [await box.open(), join(box.root, 'out')];
    await memory.import({ records: Array.from({ length: 2500 }, () => ({ text: randomBytes(80).toString('hex') })) });
    await memory.exportFile({ file });
    const whole = readFileSync(file);
    const flipped = (at) => whole.map((byte, index) => (index === at ? byte ^ 1 : byte));

    const stranger = await quietSandbox({ TACIT_KEY: 'cd'.repeat(32) }).open();
    await expect(stranger.importFile({ file })).rejects.toMatchObject({ code: 'key_wrong' });
    const other = await quietSandbox({ TACIT_KEY: KEY }).open();
    for (const bytes of [
      flipped(25),
      flipped(5000),
      flipped(whole.length - 1),
      whole.subarray(0, -100),
      whole.subarray(0, 30),
      Buffer.concat([whole, whole]),
    ]) {
      writeFileSync(file, bytes);
      await expect(other.importFile({ file })).rejects.toThrow('damaged');
    }
    expect([await everything(stranger), await everything(other)]).toEqual([[], []]);
  });

  test('one that unpacks to an endless line is refused whole', async () => {
    const box = quietSandbox({ TACIT_KEY: KEY });
    const start = Buffer.from('{"format":"tacit-bundle","version":1}\n{"text":"One"}\n');
    box.write({ in: await buffer(await seal([start, Buffer.alloc(20 * 2 ** 20)], { keys: [KEY] })) });
    const memory = await box.open();
    await expect(memory.importFile({ file: 'in' })).rejects.toMatchObject({ code: 'too_large' });
    expect(await everything(memory)).toEqual([]);
  });

  test('any memories come back from one as they were', async () => {
    const box = quietSandbox({ TACIT_KEY: KEY });
    const text = fc.string({
      unit: fc.oneof(
        fc.constantFrom('\n', '\r', '\u2028', '"', '\\'),
        fc.string({ unit: 'grapheme', minLength: 1, maxLength: 4 }),
      ),
    });
    const record = fc.record(
      { text, title: text, tags: fc.array(text), details: fc.dictionary(text, fc.jsonValue({ maxDepth: 3 })) },
      { requiredKeys: ['text'] },
    );
    const [source, target] = [await box.open(), await box.repository('other').open()];
    const { imported } = await source.import({ records: await fc.sample(record, { seed: 1, numRuns: 300 }) });
    const { file } = await source.exportFile({ file: join(box.root, 'out') });
    await target.importFile({ file });
    expect(imported).toBeGreaterThan(100);
    expect(await everything(target)).toEqual(await everything(source));
  });

  test('any flipped bit or cut makes one unreadable', async () => {
    const content = Buffer.from(Array.from({ length: 50 }, (_, n) => `{"text":"Note ${n}"}\n`).join(''));
    const bundle = await buffer(await seal([content], { keys: [KEY] }));
    const open = async (bytes) => buffer(unseal(Readable.from([bytes]), await fileKeyOf(bytes, { keys: [KEY] })));
    expect(await open(bundle)).toEqual(content);
    const place = fc.nat(bundle.length - 1);
    const flipped = fc
      .tuple(place, fc.nat(7))
      .map(([at, bit]) => bundle.map((byte, n) => (n === at ? byte ^ (1 << bit) : byte)));
    const damaged = fc.oneof(
      flipped,
      place.map((at) => bundle.subarray(0, at)),
    );
    await fc.assert(
      fc.property(damaged, (bytes) =>
        expect(open(bytes))
          .rejects.toBeInstanceOf(TacitError)
          .then(() => true),
      ),
      { seed: 1, numRuns: 200 },
    );
  });

  test('one from a newer version is refused', async () => {
    const box = quietSandbox({ TACIT_KEY: KEY });
    const sealed = await seal([Buffer.from('{"format":"tacit-bundle","version":2}\n{"text":"Hello"}\n')], {
      keys: [KEY],
    });
    box.write({ in: await buffer(sealed) });
    expect(box.run(['import', 'in']).stderr).toContain('A newer Tacit');
  });
});

describe('prune', () => {
  async function aged() {
    const box = quietSandbox();
    for (const year of [2001, 2002, 2003])
      box.git('commit', '--allow-empty', '-m', `In ${year}`, `--date=${year}-01-01T00:00:00Z`);
    box.commit('Today');
    const memory = await box.open();
    await memory.capture();
    await memory.pin({ id: box.git('rev-parse', 'HEAD~3') });
    await memory.remember({ text: 'By hand', time: '2000-01-01' });
    return { box, memory };
  }

  test('spares the pinned and hand-saved, asks first, and pruned commits stay out', async () => {
    const { box, memory } = await aged();
    expect(box.tacit('prune', '--days', '30', '--dry-run')).toEqual({
      pruned: 2,
      kept: 3,
      kinds: { commit: 2 },
      dryRun: true,
    });
    expect(box.run(['prune', '--days', '30']).status).toBe(1);
    expect(await everything(memory)).toHaveLength(5);

    box.tacit('prune', '--days', '30', '--yes');
    await memory.capture({ range: 'HEAD' });
    expect(texts(await memory.list())).toEqual(['Today', 'In 2001', 'By hand']);
    await memory.prune({ days: 30, includePinned: true, includeSaved: true });
    await memory.capture();
    expect(texts(await memory.list())).toEqual(['Today']);
    expect((await memory.capture({ pruned: true })).captured).toBe(3);
  });

  test('--max removes the oldest', async () => {
    const { memory } = await aged();
    await memory.prune({ max: 4 });
    expect(await subjectsIn(memory)).toEqual(['In 2001', 'In 2003', 'Today']);
    await expect(memory.prune({})).rejects.toMatchObject({ code: 'invalid_input' });
  });

  test('does not revive what a pruned memory had corrected', async () => {
    const memory = await quietSandbox().open();
    const { id } = await memory.remember({ text: 'Port is 3000', time: '2000-01-01' });
    await memory.import({ records: [{ text: 'Port is 8080', time: '2001-01-01', replaces: id }] });
    await memory.prune({ days: 1 });
    expect(texts(await memory.list())).toEqual(['Port is 8080']);
  });
});
