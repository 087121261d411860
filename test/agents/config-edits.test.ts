import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { jsonFormat } from '../../src/adapters/agents/config/json-format.js';
import { tomlFormat } from '../../src/adapters/agents/config/toml-format.js';
import { withBlock, withoutBlock } from '../../src/adapters/agents/marked-block.js';

const seeded = { seed: 6, numRuns: 300 };
const launcher = "/Sam O'Neil (work)/launcher/tacit";
const command = `'/data/launcher/tacit' hook claude stop || true`;
const hook = { kind: 'hook', within: ['hooks', 'Stop'], command, value: { hooks: [{ command }] } };
const server = { kind: 'server', within: ['servers'], value: { command: launcher, args: ['mcp'] } };
const rule = { kind: 'rule', within: ['permissions', 'allow'], value: 'mcp__tacit' };

const gap = fc.constantFrom('', ' ', '\n', '\n\t', ' // note, }\n', ' /* ] */ ', '\n  // own line\n  ');
const listOf = (open, close, members) =>
  fc
    .tuple(
      fc.subarray(members.map((_, index) => index)),
      fc.tuple(...members),
      fc.array(gap, { minLength: 12, maxLength: 12 }),
      fc.boolean(),
    )
    .map(([chosen, texts, [...gaps], trailingComma]) => {
      const items = chosen.map((index) => gaps.pop() + texts[index] + gaps.pop());
      const inside = items.join(',') + (trailingComma && items.length ? ',' : '') + gaps.pop();
      return open + (inside.trim() && inside) + close;
    });
const named = (key, value) => value.map((text) => `"${key}": ${text}`);
const literal = (text) => fc.constant(text);
const settings = listOf('{', '}', [
  literal('"url": "https://example.com//a"'),
  named(
    'hooks',
    listOf('{', '}', [
      named('Stop', listOf('[', ']', [literal('{"hooks": [{"command": "tacit hook claude stop"}]}')])),
    ]),
  ),
  named('servers', listOf('{', '}', [literal('"other": {"command": "other"}')])),
  named(
    'permissions',
    listOf('{', '}', [named('allow', listOf('[', ']', [literal('"Read"'), literal('"mcp__tacit"')]))]),
  ),
]);

test('adding to JSON with comments and removing again gives back every byte', async () => {
  const property = fc.property(settings, fc.constantFrom('\n', '\r\n'), (layout, lineEnd) => {
    const text = layout.replaceAll('\n', lineEnd);
    const entries = [hook, server, rule];
    const added = entries.reduce(jsonFormat.add, { text, added: [] });
    expect(entries.map((entry) => jsonFormat.stateOf(added.text, entry))).toEqual(['current', 'current', 'current']);
    expect(parse(added.text).hooks.Stop).toEqual([...(parse(text).hooks?.Stop ?? []), hook.value]);
    expect(entries.reduce(jsonFormat.add, added)).toEqual(added);
    expect(entries.reduce(jsonFormat.remove, added).text).toBe(text);
  });
  await fc.assert(property, seeded);
});

test('removal keeps what the user put into our group or after it', () => {
  const text = `{"hooks": {"Stop": [{"hooks": [${JSON.stringify({ command })}, /* mine */ {"command": "a"}]}, {"hooks": [{"command": "b"}]}]}}`;
  expect(jsonFormat.remove({ text, added: ['hooks', 'hooks.Stop'] }, hook).text).toBe(
    '{"hooks": {"Stop": [{"hooks": [ /* mine */ {"command": "a"}]}, {"hooks": [{"command": "b"}]}]}}',
  );
});

test('adding to TOML and removing again gives back every byte', async () => {
  const lines = [
    '# mine',
    'model = "m" # why',
    '',
    '[servers.other]',
    'args = [\n  "a", # first\n]',
    '[servers.tacit-like]',
    '# last',
  ];
  const property = fc.property(
    fc.subarray(lines),
    fc.constantFrom('\n', '\r\n'),
    fc.nat(2),
    (chosen, lineEnd, ends) => {
      const text = (chosen.join('\n') + '\n'.repeat(ends)).replaceAll('\n', lineEnd);
      const added = tomlFormat.add({ text, added: [] }, server);
      expect(parseToml(added.text).servers.tacit).toEqual(server.value);
      expect(tomlFormat.remove(added, server).text).toBe(text);
    },
  );
  await fc.assert(property, seeded);
});

test('removal from TOML takes our subtables and leaves later tables with their comments', () => {
  const { text } = tomlFormat.add({ text: 'a = 1\n', added: [] }, server);
  const grown = `${text}\n[servers.tacit.env]\nX = "1"\n\n# mine\n[tui]\nb = 2\n`;
  expect(tomlFormat.remove({ text: grown, added: [] }, server).text).toBe('a = 1\n\n# mine\n[tui]\nb = 2\n');
});

test('a marked block, whatever it holds, can be replaced and taken out without a trace', async () => {
  const pieces = fc.array(fc.constantFrom('# Rules', 'text', '\n', '\n\n', '$&', ' '));
  const body = fc
    .array(fc.constantFrom('a', '\n', '$1', '<!-- tacit:end -->', '<!-- tacit:begin -->'))
    .map((each) => each.join(''));
  const property = fc.property(pieces, fc.constantFrom('\n', '\r\n'), body, body, (chosen, lineEnd, first, second) => {
    const text = chosen.join('').replaceAll('\n', lineEnd);
    const replaced = withBlock(withBlock(text, first, 'f'), second, 'f');
    expect(replaced).toBe(withBlock(text, second, 'f'));
    expect(withoutBlock(replaced, 'f')).toBe(text);
  });
  await fc.assert(property, seeded);
});

test('with a key given twice, our entry goes into the one that counts', () => {
  const { text } = jsonFormat.add({ text: '{"hooks": {}, "hooks": {}}', added: [] }, hook);
  expect(JSON.parse(text).hooks.Stop).toEqual([hook.value]);
});

test('an inline table of servers, which TOML closes to additions, is named as the cause', () => {
  const text = 'servers = { other = { command = "other" } }\n';
  expect(() => tomlFormat.add({ text, added: [] }, server)).toThrow('is not written as [servers.<name>] tables');
});
