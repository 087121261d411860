import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decisionOf, linkDecisions } from '../../src/adapters/importers/decision-records.js';
import { fromFlowbabyText } from '../../src/adapters/importers/flowbaby.js';
import { parseMarkdown, sectionsOf } from '../../src/adapters/importers/markdown-document.js';
import { fromGraphText } from '../../src/adapters/importers/mcp-memory.js';
import { SOURCES } from '../../src/adapters/importers/sources.js';
import { readTime } from '../../src/adapters/importers/times.js';
import { scratchFolder } from '../support/sandbox.js';
import * as samples from './samples.js';

const SEEDED = { seed: 8, numRuns: 200 };
const words = fc.stringMatching(/^[a-z]{1,8}( [a-z]{1,8}){0,3}$/);

async function read(source, name, content) {
  const folder = scratchFolder();
  writeFileSync(join(folder, name), content);
  const items = (await SOURCES[source]()).read(join(folder, name), {
    roots: [folder],
    project: 'project',
    scope: 'repo',
  });
  return items.map(({ record, fault, leftOut }) => fault ?? leftOut ?? [record.text, record.status]);
}

describe.each([
  ['mcp-memory', 'memory.jsonl', samples.MCP_GRAPH],
  ['copilot-memory', 'memories.json', JSON.stringify(samples.COPILOT_MEMORIES, null, 2)],
  ['memoflow', 'answer.json', JSON.stringify(samples.MEMOFLOW_ANSWER, null, 2)],
  ['flowbaby', 'summary.txt', samples.FLOWBABY_SUMMARY],
  ['flowbaby', 'capture.txt', samples.FLOWBABY_CAPTURE],
  ['markdown', 'AGENTS.md', samples.INSTRUCTIONS],
  ['markdown', '0001-jwt.md', samples.decision('Use JWT', 'Accepted')],
  ['claude-code', 'topic.md', '---\nname: Topic\n---\nA fact.\n'],
])('%s: %s', (source, name, clean) => {
  test('gives the same with a BOM, CRLF and blank lines', async () => {
    const expected = await read(source, name, clean);
    expect(expected[0]).toBeInstanceOf(Array);
    expect(await read(source, name, `\uFEFF\n${clean}\n\n`.replaceAll('\n', '\r\n'))).toEqual(expected);
  });

  test('names the cause when it is not UTF-8', async () => {
    for (const bytes of [Buffer.from(clean, 'utf16le'), Buffer.from(`é ${clean}`, 'latin1')])
      expect(await read(source, name, bytes)).toEqual([expect.stringContaining('not UTF-8')]);
  });
});

test.each([
  ['flowbaby', samples.FLOWBABY_SUMMARY],
  ['markdown', samples.INSTRUCTIONS],
])('%s gives the same with trailing and non-breaking spaces', async (source, clean) => {
  const pasted = clean.replaceAll(' ', '\u00a0').replaceAll('\n', ' \n');
  expect(await read(source, 'note', pasted)).toEqual(await read(source, 'note', clean));
});

test.each([
  ['copilot-memory', '{\n"memories": [\n{"id": "a", "con', 'in line 3'],
  ['copilot-memory', '{}', 'no "memories"'],
  ['memoflow', '{"error": "none"}', 'no list of results'],
  ['memoflow', '[{"type": "commit"}]', 'summary'],
  ['claude-mem', 'This is not a database, though it is long enough to be one.', 'not a database'],
])('%s names the fault in %j', async (source, content, cause) => {
  expect(await read(source, 'file', content)).toEqual([expect.stringContaining(cause)]);
});

describe('dates', () => {
  test.each([
    '2026-03-14',
    '2026/03/14',
    '20260314',
    '14.03.2026',
    '14/03/2026',
    '3/14/2026',
    'March 14, 2026',
    '14 Mar 2026',
    1773446400,
    '1773446400000',
  ])('%s', (text) => expect(readTime(text)).toBe('2026-03-14T00:00:00.000Z'));

  test.each(['2026-03-14 10:30:00+01:00', 'Sat, 14 Mar 2026 09:30:00 GMT', '3/14/2026 9:30 AM'])('%s', (text) =>
    expect(readTime(text)).toBe('2026-03-14T09:30:00.000Z'),
  );

  test('are refused when they could mean two days, or none', () => {
    expect(() => readTime('01/02/2026')).toThrow('could start with the day or with the month');
    for (const text of ['2026-02-30', 'March 14', 'soon', '46095'])
      expect(() => readTime(text)).toThrow('cannot be read');
  });

  test('survive each spelling that JavaScript writes', async () => {
    const seconds = fc.integer({ min: 1e9, max: 4e9 });
    await fc.assert(
      fc.property(seconds, (time) => {
        const date = new Date(time * 1000);
        for (const text of [time, date.getTime(), date.toUTCString()]) expect(readTime(text)).toBe(date.toISOString());
      }),
      SEEDED,
    );
  });
});

test('every whole record of a graph is kept, however its neighbours are torn or run together', async () => {
  const observation = fc.oneof(fc.string(), fc.constant('{"type":"entity"}'));
  const line = fc.record({ observation, torn: fc.boolean(), end: fc.constantFrom('', '\n', '\n\n') });
  await fc.assert(
    fc.property(fc.array(line), (lines) => {
      const text = lines.map(({ observation, torn, end }) => {
        const json = JSON.stringify({ type: 'entity', name: 'A', observations: [observation] });
        return (torn ? json.slice(0, -3) : json) + end;
      });
      const items = fromGraphText(text.join(''), 'file', '');
      expect(items.map((item) => item.record?.text)).toEqual(
        lines.map(({ observation, torn }) => (torn ? undefined : `A: ${observation}`)),
      );
    }),
    SEEDED,
  );
});

test('splitting Markdown loses no word', async () => {
  const line = fc.oneof(
    fc.tuple(fc.constantFrom('', '# ', '### ', '- ', '```'), words).map((parts) => parts.join('')),
    fc.constantFrom('', '---', '===', '```'),
  );
  await fc.assert(
    fc.property(fc.array(line), (lines) => {
      const text = lines.join('\n');
      const sections = sectionsOf(parseMarkdown(text).body);
      const kept = sections.map(({ headings, body }) => `${headings.at(-1) ?? ''} ${body}`).join(' ');
      expect(kept.match(/[a-z]+/g)).toEqual(text.match(/[a-z]+/g));
    }),
    SEEDED,
  );
});

test("a Flowbaby summary's points come back as written", async () => {
  await fc.assert(
    fc.property(fc.array(words), (points) => {
      const bullets = points.map((point) => `- ${point}`).join('\n') || '(none)';
      const { record } = fromFlowbabyText(samples.FLOWBABY_SUMMARY.replace('- It survives restarts', bullets));
      expect(record.details.rationale).toEqual(points);
    }),
    SEEDED,
  );
});

test("both of Flowbaby's ways to write a conversation give the same memory", () => {
  expect(fromFlowbabyText(samples.FLOWBABY_CAPTURE)).toEqual(fromFlowbabyText(samples.FLOWBABY_CONVERSATION));
});

test('a file that only includes another is empty', async () => {
  expect(await read('markdown', 'CLAUDE.md', '@AGENTS.md\n')).toEqual(['empty files']);
});

test('a file past the limit is refused unread, and one nested without end is named', async () => {
  const file = join(scratchFolder(), 'huge.md');
  writeFileSync(file, '');
  truncateSync(file, 2 ** 33);
  expect((await SOURCES.markdown()).read(file, { roots: [] })).toMatchObject([
    { fault: expect.stringContaining('256 MB') },
  ]);
  expect(await read('memoflow', 'answer.json', '['.repeat(1e5))).toEqual([expect.stringContaining('too deeply')]);
});

test('a decision replaces the record that it names, however the link is written, and no other', async () => {
  const link = fc.constantFrom('ADR-#', '#', '[old](#-old.md)', './#-old.md', '[ADR 9](../adr/#-old.md#status)');
  const label = fc.constantFrom('Supersedes ', '* Supersedes: ', '**Supersedes** ', '| Supersedes | ');
  const record = (name, body) => ({ place: name, ...decisionOf(`adr/${name}`, parseMarkdown(body), {}) });
  const property = fc.property(fc.integer({ min: 1, max: 30 }), link, label, (number, link, label) => {
    const olds = Array.from({ length: 30 }, (_, at) => record(`${at + 1}-old.md`, '# Old'));
    const latest = record('31-new.md', `# New\n\n${label}${link.replace('#', number)}`);
    linkDecisions([...olds, latest]);
    expect(latest.supersedes).toEqual([`adr/${number}-old.md`]);
  });
  await fc.assert(property, SEEDED);
});

test.each([
  ['copilot-memory', samples.COPILOT_MEMORIES.memories[0], (row) => ({ memories: [row] })],
  ['memoflow', samples.MEMOFLOW_ANSWER.results[0], (row) => [row]],
  ['mcp-memory', { name: 'api', entityType: 'service', observations: ['Is slow'] }, (row) => [row]],
  [
    'claude-mem',
    { id: 1, project: 'project', title: 'T', facts: '["F"]', files_read: '[]', created_at_epoch: 1.7e12 },
    (row) => ({ observations: [row] }),
  ],
])('%s accounts for a row whatever one of its fields holds', async (source, row, wrap) => {
  const property = fc.property(fc.constantFrom(...Object.keys(row)), fc.jsonValue(), async (field, value) => {
    const items = await read(source, 'file.json', JSON.stringify(wrap({ ...row, [field]: value })));
    expect(items.length).toBeGreaterThan(0);
    for (const item of items) expect([item].flat()[0]).toBeTypeOf('string');
  });
  await fc.assert(property, { ...SEEDED, numRuns: 60 });
});
