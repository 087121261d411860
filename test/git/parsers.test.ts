import { readFileSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BlobReader } from '../../src/adapters/git/blob-reader.js';
import { parseLog } from '../../src/adapters/git/history.js';
import { hookPlaces } from '../../src/adapters/git/hook-files.js';
import { findRepository } from '../../src/adapters/git/layout.js';
import { editsIn } from '../../src/adapters/git/merged.js';
import { parseReflog } from '../../src/adapters/git/reflog.js';
import { unquotePath } from '../../src/adapters/git/trace.js';
import { commitRecord, parseMessage } from '../../src/core/history/commit.js';
import { prepareMemory } from '../../src/core/memory/record.js';
import { jsonLines, toJsonLines } from '../../src/operations/transfer/json-lines.js';
import { quietSandbox } from './support.js';

const SEEDED = { seed: 1, numRuns: 200 };
const text = fc.string({
  unit: fc.oneof(
    fc.constantFrom('\n', '\n\n', ' ', ': ', '\r', 'Acked-by'),
    fc.string({ unit: 'grapheme', maxLength: 3 }),
  ),
});
const commit = fc.record({
  sha: fc.stringMatching(/^[0-9a-f]{40}$/),
  author: text,
  email: text,
  time: fc.nat().map((seconds) => new Date(seconds * 1000).toISOString()),
  message: text,
  files: fc.array(text.filter(Boolean)),
});

test("git's log is read back as the commits that it lists", async () => {
  const logged = ({ sha, author, email, time, message, files }) =>
    [
      '',
      sha,
      author,
      email,
      Date.parse(time) / 1000,
      message,
      ...files.map((file, at) => (at ? file : `\n${file}`)),
      '',
    ].join('\0');
  await fc.assert(
    fc.property(fc.array(commit), (commits) => void expect(parseLog(commits.map(logged).join(''))).toEqual(commits)),
    SEEDED,
  );
});

test('any commit makes a memory that the write path accepts', async () => {
  await fc.assert(
    fc.property(commit, (one) => prepareMemory(commitRecord(one), 'auto').ref === one.sha),
    SEEDED,
  );
});

test('every word of a message is in its text or its trailers', async () => {
  const keepsWords = (message) => {
    const { text, trailers } = parseMessage(message);
    const kept = [text, ...Object.entries(trailers).map(([name, values]) => `${name}: ${values.join(' ')}`)].join(' ');
    return message.split(/\s+/).every((word) => kept.includes(word));
  };
  await fc.assert(
    fc.property(text, text, (body, end) => keepsWords(`${body}\n\nAcked-by: ${end}`)),
    SEEDED,
  );
});

test('JSON Lines are read the same however the bytes are cut, up to the first line over the limit', async () => {
  const property = fc.property(fc.array(text), fc.integer({ min: 1, max: 50 }), async (values, size) => {
    const bytes = Buffer.concat([...toJsonLines(values)]);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const read = await Readable.from(jsonLines(Readable.from(chunks), 20)).toArray();
    const expected = (value) =>
      Buffer.byteLength(JSON.stringify(value)) > 20 ? { fault: expect.stringContaining('limit') } : { value };
    const lines = values.map((value, at) => ({ line: at + 1, ...expected(value) }));
    expect(read).toEqual(lines.slice(0, lines.findIndex(({ fault }) => fault) + 1 || undefined));
  });
  await fc.assert(property, SEEDED);
});

const oneLine = fc.string({ unit: fc.constantFrom(...'ab >@\\"\r\u2028é', '@@ ', 'diff --git ', '> 1 +0000\t') });

test('a reflog is read back as its entries', async () => {
  const sha = fc.stringMatching(/^[0-9a-f]{40}$/);
  const entries = fc.array(fc.record({ from: sha, to: sha, time: fc.nat(), message: oneLine }));
  const logged = ({ from, to, time, message }) =>
    `${from} ${to} Test Author <dev@example.com> ${time} -0130\t${message}\n`;
  await fc.assert(
    fc.property(entries, (all) => void expect(parseReflog(all.map(logged).join(''))).toEqual(all)),
    SEEDED,
  );
});

test('a patch gives each added line that is not blank, whatever it holds', async () => {
  const property = fc.property(fc.array(oneLine, { minLength: 1 }), (lines) => {
    const patch = `diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n${lines.map((line) => `+${line}\n`).join('')}`;
    const edits = lines.filter((line) => line.trim()).map((line) => `a/f b/f\0+${line.replace(/\s/g, '')}`);
    expect(editsIn(patch)).toEqual(new Set(edits));
  });
  await fc.assert(property, SEEDED);
});

test('any path is read back as git quotes it', async () => {
  const box = quietSandbox();
  const paths = await fc.sample(
    fc.string({ unit: fc.constantFrom(...'a7é "\\\x01\x07\b\t\n\v\f\r\x7f'), minLength: 1 }),
    SEEDED,
  );
  box.commit('Add', Object.fromEntries(paths.map((path) => [`a${path}a`, ''])));
  const listed = box.git('-c', 'core.quotePath=false', 'ls-files').split('\n');
  expect(new Set(listed.map(unquotePath))).toEqual(new Set(paths.map((path) => `a${path}a`)));
});

test('files are read out of history as they are, whatever they hold and with missing ones in between', async () => {
  const box = quietSandbox();
  const unit = fc.constantFrom('\n', 'é', 'abc blob 3\n', ' missing\n', 'long'.repeat(10_000));
  const contents = await fc.sample(fc.option(fc.string({ unit }), { nil: undefined }), SEEDED);
  const files = [...contents.entries()].filter(([, content]) => content !== undefined);
  box.commit('Add', Object.fromEntries(files));
  const reader = new BlobReader(box.cwd);
  expect(await Promise.all(contents.map((_, name) => reader.read(`HEAD:${name}`)))).toEqual(contents);
});

test('any hook, in any encoding, has its own bytes again once the entry is withdrawn', async () => {
  const box = quietSandbox();
  box.git('config', 'core.hooksPath', '.git/hooks');
  const start = fc.constantFrom('', '#!/bin/sh\n', '#!/usr/bin/env bash\r\n', '#!/bin/sh', '\xef\xbb\xbf#!/bin/sh\n');
  const body = fc.string({ unit: fc.constantFrom('\n', '\r\n', '\r', '\xe9', '\0', '$&', '# note', 'exit 0') });
  const property = fc.property(start, body, async (...parts) => {
    const [bytes, file] = [Buffer.from(parts.join(''), 'latin1'), `${box.cwd}/.git/hooks/commit-msg`];
    writeFileSync(file, bytes, { mode: 0o755 });
    const [place] = await hookPlaces(findRepository(box.cwd), 'commit-msg');
    place.enter();
    expect(place.isEntered()).toBe(true);
    place.withdraw();
    expect(readFileSync(file)).toEqual(bytes);
  });
  await fc.assert(property, SEEDED);
});
