import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { filesOfTool } from '../../src/adapters/agents/tool-files.js';
import { findTranscripts } from '../../src/adapters/agents/transcripts/find.js';
import { readFinishedTurn, readTranscript } from '../../src/adapters/agents/transcripts/read.js';
import { withoutWrappers } from '../../src/adapters/agents/wrappers.js';
import { sandbox, scratchFolder } from '../support/sandbox.js';
import { EXCHANGES, jsonLines, put } from './fixtures.js';

const seeded = { seed: 6, numRuns: 60 };
const gist = ({ messages }) => messages.map(({ role, text, files }) => [role, files ?? text]);
const EXPECTED = [
  ['user', 'Wie groß? 缓存'],
  ['assistant', ['src/cart.ts']],
  ['assistant', 'Forty.'],
];

describe.for(Object.keys(EXCHANGES))('%s', (client) => {
  const whole = jsonLines(EXCHANGES[client]('Wie groß? 缓存', 'Forty.'));
  const read = (text, offset = 0) => readTranscript(client, put(join(scratchFolder(), 't.jsonl'), text), offset);

  test('gives what was said and the touched files, and nothing else', () => {
    expect(gist(read(whole))).toEqual(EXPECTED);
  });

  test('reads the same with a BOM, CRLF, no last line end or a damaged row', () => {
    for (const text of [`\uFEFF${whole}`, whole.replaceAll('\n', '\r\n'), whole.trimEnd(), `{"torn\n\n[]\n${whole}`])
      expect(gist(read(text))).toEqual(EXPECTED);
  });

  test('loses nothing, at whichever byte the writer had got to', async () => {
    const bytes = Buffer.from(whole);
    const file = join(scratchFolder(), 't.jsonl');
    const cuts = fc.oneof(fc.nat(bytes.length), fc.constant(bytes.indexOf('\n')), fc.constant(bytes.length - 1));
    const property = fc.property(cuts, (cut) => {
      const first = readTranscript(client, put(file, bytes.subarray(0, cut)), 0);
      const second = readTranscript(client, put(file, bytes), first.offset);
      const messages = [...new Map([...first.messages, ...second.messages].map((each) => [each.id, each])).values()];
      expect(gist({ messages })).toEqual(EXPECTED);
      expect(readTranscript(client, file, second.offset).messages).toEqual([]);
    });
    await fc.assert(property, seeded);
  });

  test('starts over when the file was replaced', () => {
    expect(gist(read(whole, whole.length * 2))).toEqual(EXPECTED);
    expect(gist(read(whole, 5))).toEqual(EXPECTED);
  });

  test('survives rows whose fields have any type', async () => {
    const file = join(scratchFolder(), 't.jsonl');
    const property = fc.property(fc.jsonValue({ maxDepth: 2 }), fc.integer({ min: 2, max: 9 }), (odd, every) => {
      let count = 0;
      const spoil = (key, value) => (key && ++count % every === 0 ? odd : value);
      const rows = EXCHANGES[client]('Why?', 'Because.').map((row) => JSON.parse(JSON.stringify(row), spoil));
      for (const { text } of readTranscript(client, put(file, jsonLines(rows)), 0).messages)
        expect(text).toBeTypeOf('string');
    });
    await fc.assert(property, seeded);
  });
});

test('passes over a huge row and reads on', () => {
  const rows = [
    { type: 'user', message: { content: 'x'.repeat(17e6) } },
    ...EXCHANGES.claude('Wie groß? 缓存', 'Forty.'),
  ];
  expect(gist(readTranscript('claude', put(join(scratchFolder(), 't.jsonl'), jsonLines(rows)), 0))).toEqual(EXPECTED);
});

test.for([0, -1])('waits for rows from %i on that are written just after the stop hook starts', async (late) => {
  const rows = EXCHANGES.copilot('Wie groß? 缓存', 'Forty.');
  const file = put(join(scratchFolder(), 't.jsonl'), jsonLines(rows.slice(0, late)));
  const reading = readFinishedTurn('copilot', file, 0);
  put(file, jsonLines(rows));
  expect(gist(await reading)).toEqual(EXPECTED);
});

test("keeps the user's words around a client's elements, and a mere mention of one", async () => {
  expect(withoutWrappers('What is <hook_context> for?')).toBe('What is <hook_context> for?');
  const property = fc.property(fc.string(), fc.string(), (typed, injected) => {
    expect(
      withoutWrappers(`<hook_context>${injected}</hook_context>${typed}<system-reminder>x</system-reminder>`),
    ).toBe(typed.trim());
  });
  await fc.assert(property, seeded);
});

test.for([
  ['Edit', { file_path: 'a.ts' }, ['a.ts']],
  ['apply_patch', '*** Begin Patch\n*** Update File: a b.ts\n*** Add File: c.ts\n', ['a b.ts', 'c.ts']],
  ['multi_replace_string_in_file', { replacements: [{ filePath: 'a.ts' }, { filePath: 'b.ts' }] }, ['a.ts', 'b.ts']],
  ['Bash', { command: "sed -n '1,20p' src/a.ts && cat 'b.md' | wc -l; rm c.ts" }, ['src/a.ts', 'b.md']],
  ['Bash', { command: 'Get-Content -Raw src\\a.ts; cat C:\\shop\\b.ts' }, ['src\\a.ts', 'C:\\shop\\b.ts']],
  ['Grep', { path: 'src' }, []],
  ['mcp__other__read', { path: 'a.ts' }, []],
])('finds the files of %s', ([tool, input, files]) => {
  expect(filesOfTool(tool, input)).toEqual(files);
});

test("finds this project's past conversations in every client, and no other project's", () => {
  const box = sandbox();
  const home = box.env.HOME;
  const write = (client, path, first = {}) =>
    put(join(home, path), jsonLines([first, ...EXCHANGES[client]('Why?', 'Because.')]));
  const places = {
    ours: box.cwd,
    sibling: box.repository('project-2').cwd,
    nested: box.repository('project/vendor').cwd,
  };
  for (const [id, cwd] of Object.entries(places)) {
    write('claude', `.claude/projects/${id}/${id}.jsonl`, { cwd });
    write('codex', `.codex/sessions/2027/01/04/rollout-${id}.jsonl`, { type: 'session_meta', payload: { id, cwd } });
    write('copilot', `.copilot/session-state/${id}/events.jsonl`, { data: { context: { cwd } } });
    write('gemini', `.gemini/tmp/${id}/chats/session-1.jsonl`, {
      sessionId: id,
      projectHash: createHash('sha256').update(cwd).digest('hex'),
    });
    write('cursor', `.cursor/projects/${cwd.slice(1).replace(/[^a-z\d]+/gi, '-')}/agent-transcripts/${id}/${id}.jsonl`);
    put(
      join(home, `.config/Code/User/workspaceStorage/${id}/workspace.json`),
      JSON.stringify({ folder: pathToFileURL(cwd) }),
    );
    write('copilot', `.config/Code/User/workspaceStorage/${id}/GitHub.copilot-chat/transcripts/${id}-editor.jsonl`);
  }
  write('codex', '.codex/archived_sessions/rollout-1.jsonl', { payload: { id: 'archived', cwd: box.cwd } });
  const insiders = '.config/Code - Insiders/User/workspaceStorage/1';
  put(join(home, insiders, 'workspace.json'), JSON.stringify({ folder: pathToFileURL(box.cwd) }));
  write('copilot', `${insiders}/GitHub.copilot-chat/transcripts/insiders.jsonl`);
  write('claude', '.claude/projects/windows/windows.jsonl', { cwd: 'C:\\elsewhere' });
  write('claude', '.claude/projects/below/below.jsonl', { cwd: box.at('project/src').cwd });

  const found = findTranscripts(home, {}, [box.cwd, process.cwd()]);
  expect(found.map(({ client, session }) => `${client} ${session}`).sort()).toEqual([
    'claude below',
    'claude ours',
    'codex archived',
    'codex ours',
    'copilot insiders',
    'copilot ours',
    'copilot ours-editor',
    'cursor ours',
    'gemini ours',
  ]);
  for (const transcript of found) expect(transcript.read(0).messages.at(-1).text).toBe('Because.');
});
