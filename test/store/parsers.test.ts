import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TacitError } from '../../src/core/errors.js';
import { insertLines, replaceOnce } from '../../src/core/files/edits.js';
import { parseFilePath } from '../../src/core/files/paths.js';
import { prepareMemory } from '../../src/core/memory/record.js';
import { renderForModel } from '../../src/core/render/for-model.js';
import { estimateTokens } from '../../src/core/render/text.js';
import { parseIsoTime } from '../../src/core/validate.js';
import { parseCommandLine } from '../../src/surfaces/cli/arguments.js';
import { commands } from '../../src/surfaces/cli/commands/memory.js';

const anyText = fc.string({ unit: 'binary' });
const madeOf = (...pieces) => fc.array(fc.oneof(fc.constantFrom(...pieces), anyText)).map((parts) => parts.join(''));
const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 300 });

/** The result, or undefined for a clean refusal. */
function orRefusal(parse) {
  try {
    return parse();
  } catch (error) {
    expect(error).toBeInstanceOf(TacitError);
    return undefined;
  }
}

test('every ISO time reads back as itself', async () => {
  const dates = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
  await holds(dates, (date) => parseIsoTime(date.toISOString()) === date.getTime());
});

test('a record is refused cleanly, or prepared so that preparing it again changes nothing', async () => {
  const text = madeOf('<private>', '</private>', 'password=', 'Fake123x', '\r\n', '\r', '#', ' ');
  const fields = {
    text,
    title: text,
    ref: text,
    tags: fc.array(text),
    details: fc.dictionary(anyText, fc.jsonValue()),
    time: fc.jsonValue(),
  };
  await holds(fc.record(fields, { requiredKeys: ['text'] }), (record) => {
    const draft = orRefusal(() => prepareMemory(record, 'user'));
    if (draft) expect({ ...prepareMemory(draft, 'user'), identified: draft.identified }).toEqual(draft);
  });
});

test('a memory path that is accepted stays under /memories', async () => {
  await holds(madeOf('/', '..', '.', '\\', '%2e', 'repo'), (rest) => {
    const parsed = orRefusal(() => parseFilePath(`/memories/${rest}`));
    if (parsed)
      expect(
        parsed.path
          .split('/')
          .slice(1)
          .map((part, index) => (index ? !/^\.{0,2}$/.test(part) : part === 'memories')),
      ).not.toContain(false);
  });
});

test('edits put text in literally', async () => {
  const text = madeOf('$&', '$$', '\n').filter((value) => !/[\r§]/.test(value));
  await holds(text, text, text, (before, after, piece) => {
    expect(replaceOnce(`${before}§${after}`, '§', piece).text).toBe(before + piece + after);
    expect(insertLines(after, 0, `${piece}\n`).text).toBe(`${piece}\n${after}`);
  });
});

test('any words after -- are text', async () => {
  await holds(fc.array(madeOf('-', '--kind', ' ').filter((word) => !word.includes('\0'))), (words) => {
    expect(parseCommandLine('remember', commands.remember, ['--', ...words]).args).toEqual(words);
  });
});

test('whatever memories say, a reply keeps its budget and its delimiters', async () => {
  const text = fc
    .tuple(madeOf('</memory>', '</tacit-memory>', '<memory id="x">', '缓存'), fc.integer({ min: 1, max: 60 }))
    .map(([part, times]) => part.repeat(times));
  const memory = fc.record({ text, speaker: madeOf('">', '\n') }).map((fields) => ({
    ...{
      id: 'abcdefgh',
      ref: null,
      kind: 'turn',
      author: 'auto',
      time: '2027-01-01T00:00:00Z',
      labels: [],
      citations: [],
    },
    ...fields,
  }));
  await holds(fc.array(memory, { minLength: 1 }), fc.integer({ min: 100, max: 1000 }), (memories, budget) => {
    const { text: reply, cards } = renderForModel(memories, budget);
    expect(estimateTokens(reply)).toBeLessThanOrEqual(budget);
    expect([reply.split('</memory>').length - 1, reply.split('</tacit-memory>').length - 1]).toEqual([cards.length, 1]);
  });
});

test.each(['password=password=A', 'password=Fake123x'])('the masked ref of %s survives an export and import', (ref) => {
  const draft = prepareMemory({ text: 'A note', ref }, 'user');
  expect(draft.ref).toContain('[REDACTED]');
  expect(prepareMemory(draft, 'import').ref).toBe(draft.ref);
});
