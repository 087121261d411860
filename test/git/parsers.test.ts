import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLog } from '../../src/adapters/git/history.js';
import { commitRecord, parseMessage } from '../../src/core/history/commit.js';
import { prepareMemory } from '../../src/core/memory/record.js';
import { jsonLines, toJsonLines } from '../../src/operations/transfer/json-lines.js';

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

test("git's log is read back as the commits that it lists", () => {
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
  fc.assert(
    fc.property(fc.array(commit), (commits) => void expect(parseLog(commits.map(logged).join(''))).toEqual(commits)),
    SEEDED,
  );
});

test('any commit makes a memory that the write path accepts', () => {
  fc.assert(
    fc.property(commit, (one) => prepareMemory(commitRecord(one), 'auto').ref === one.sha),
    SEEDED,
  );
});

test('every word of a message is in its text or its trailers', () => {
  const keepsWords = (message) => {
    const { text, trailers } = parseMessage(message);
    const kept = [text, ...Object.entries(trailers).map(([name, values]) => `${name}: ${values.join(' ')}`)].join(' ');
    return message.split(/\s+/).every((word) => kept.includes(word));
  };
  fc.assert(
    fc.property(text, text, (body, end) => keepsWords(`${body}\n\nAcked-by: ${end}`)),
    SEEDED,
  );
});

test('JSON Lines are read the same however the bytes are cut, and only lines over the limit fail', async () => {
  const property = fc.asyncProperty(fc.array(text), fc.integer({ min: 1, max: 50 }), async (values, size) => {
    const bytes = Buffer.concat([...toJsonLines(values)]);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const read = await Readable.from(jsonLines(Readable.from(chunks), 20)).toArray();
    const expected = (value) =>
      Buffer.byteLength(JSON.stringify(value)) > 20 ? { fault: expect.stringContaining('limit') } : { value };
    expect(read).toEqual(values.map((value, at) => ({ line: at + 1, ...expected(value) })));
  });
  await fc.assert(property, SEEDED);
});
