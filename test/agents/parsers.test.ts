import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clientFolders } from '../../src/adapters/agents/client-folders.js';
import { parseHookInput, PROTOCOLS } from '../../src/adapters/agents/hook-protocol.js';
import { filesOfTool } from '../../src/adapters/agents/tool-files.js';
import { normalizeRemote } from '../../src/adapters/project/remote.js';
import { blankQuotations, splitSentences, withoutLongCode } from '../../src/core/chats/own-words.js';
import { turnsToKeep, withoutMiddle } from '../../src/core/chats/turns.js';

const seeded = { seed: 6, numRuns: 200 };
const name = fc.stringMatching(/^[a-z][a-z\d_-]{1,8}$/);

test('a payload whose fields have any type gives text or nothing, and never a transcript outside its folder', async () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('Read', 'Bash', '../up', ['/c:/work']));
  const fields = 'session_id sessionId conversation_id cwd workspace_roots prompt source tool_name tool_input toolArgs';
  const payloads = fc.dictionary(fc.constantFrom(...fields.split(' ')), value);
  const property = fc.property(fc.constantFrom(...Object.keys(PROTOCOLS)), payloads, (client, payload) => {
    const { files, transcript, ...rest } = parseHookInput(client, payload, clientFolders('/me', {}));
    for (const each of [...files, ...Object.values(rest)]) expect(each ?? '').toBeTypeOf('string');
    if (transcript) expect(transcript).toMatch(/^\/me\/\.copilot\/session-state\/[^/]+\/events\.jsonl$/);
  });
  await fc.assert(property, seeded);
});

test('a patch and a shell line give the files that they name, and no others', async () => {
  const files = fc.uniqueArray(fc.tuple(name, name).map(([folder, file]) => `${folder}/${file}.ts`));
  const [breaks, joints] = [fc.constantFrom('\n', '\r\n'), fc.constantFrom(';', ' && ', ' | ', '\n')];
  const property = fc.property(files, breaks, joints, fc.constantFrom('', "'", '"'), (paths, lineEnd, joint, quote) => {
    const patch = paths.flatMap((path) => [`*** Update File: ${path}`, '+*** Add File: quoted.ts']).join(lineEnd);
    const command = paths.flatMap((path) => [`head -n 5 ${quote}${path}${quote}`, 'rm other.ts']).join(joint);
    expect([filesOfTool('apply_patch', patch), filesOfTool('Bash', { command })]).toEqual([paths, paths]);
  });
  await fc.assert(property, seeded);
});

test('every way to write a remote comes out as its host and path', async () => {
  const starts = fc.constantFrom(
    'git@_:',
    '_:',
    'ssh://git@_/',
    'ssh://git@_:2222/',
    'https://_/',
    'https://u:p@ss@_/',
  );
  const ends = fc.constantFrom('', '/', '.git', '.git/');
  const property = fc.property(starts, name, name, name, ends, (start, host, owner, repository, end) => {
    const url = `${start.replace('_', `${host}.example`)}${owner}/${repository}${end}`;
    expect(normalizeRemote(url)).toBe(`${host}.example/${owner}/${repository}`);
  });
  await fc.assert(property, seeded);
});

test('a fenced block is left out by its length alone, and the words around it stay', async () => {
  const property = fc.property(
    fc.array(name, { maxLength: 30, size: 'max' }),
    fc.constantFrom('```', '~~~'),
    (lines, fence) => {
      const text = ['Before', `${fence}ts`, ...lines, fence, 'After'].join('\n');
      const shortened = `Before\n\`\`\`\n[${lines.length} lines left out]\n\`\`\`\nAfter`;
      expect(withoutLongCode(text)).toBe(lines.length > 15 ? shortened : text);
    },
  );
  await fc.assert(property, seeded);
});

test('cutting out the middle of a text splits no character', async () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 2, max: 12 }), (text, most) =>
    withoutMiddle(text, most).isWellFormed(),
  );
  await fc.assert(property, seeded);
});

test('an ignore pattern is literal but for its stars, in any case', async () => {
  const words = fc.array(fc.constantFrom('a', 'B', '.', '(', '\\', '?'), { minLength: 1 }).map((each) => each.join(''));
  const property = fc.property(words, words, words, (first, between, last) => {
    const kept = (pattern) => turnsToKeep([{ id: '1', role: 'user', text: first + between + last }], [pattern], false);
    expect(kept(`${first}*${last}`.toUpperCase()).turns).toEqual([]);
    expect(kept(`${first}*c*${last}`).turns).toHaveLength(1);
  });
  await fc.assert(property, seeded);
});

// With quadratic work, each of these would take minutes.
test('a long row of dots or of open quotes, and a reply of many rows, are read whole', () => {
  const [dots, quotes] = [`${'.'.repeat(500_000)}F`, '“'.repeat(500_000)];
  expect([splitSentences(dots), blankQuotations(quotes)]).toEqual([[dots], quotes]);
  const rows = Array.from({ length: 50_000 }, (_, id) => ({
    id,
    role: 'assistant',
    text: `${'Looking. '.repeat(20)}${id}`,
  }));
  expect(turnsToKeep(rows, [], false).turns).toMatchObject([{ text: expect.stringMatching(/ 49999$/) }]);
});
