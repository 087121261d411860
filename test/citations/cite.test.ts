import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { anchorSchema, maskAnchor } from '../../src/core/citations/anchor.js';
import { ProjectNames } from '../../src/adapters/git/project-names.js';
import { autoCite } from '../../src/core/citations/auto-cite.js';
import { cite, parseReference } from '../../src/core/citations/cite.js';
import { findMatch } from '../../src/core/citations/match.js';
import { mentionsIn } from '../../src/core/citations/mentions.js';
import { printOf } from '../../src/core/citations/print.js';
import { Source } from '../../src/core/citations/source.js';
import { folderOf } from './project.js';
import { SAMPLES } from './samples.js';

const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });
const THREE_LINES = { 'src/a.ts': 'one()\ntwo()\nthree()\n' };

describe('places', () => {
  test.each(['src/a.ts:2-3', './src/a.ts#L2-L3', 'src\\a.ts:2–3', ' src/a.ts:2:1-3:4 ', 'src/a.ts:2-4'])(
    '%j',
    (place) => {
      expect(folderOf(THREE_LINES).cite(place)).toMatchObject({
        path: 'src/a.ts',
        start: 2,
        end: 3,
        code: 'two()\nthree()',
      });
    },
  );

  test('a path counts from the current folder or the root, or is absolute', () => {
    const { root, tree } = folderOf(THREE_LINES);
    for (const path of ['a.ts', 'src/a.ts', '../src/a.ts', join(root, 'src/a.ts')]) {
      expect(cite(`${path}:1`, tree(), join(root, 'src')).path).toBe('src/a.ts');
    }
  });

  test('a name may hold a hash', () => {
    const folder = folderOf({ 'c#/a#b.cs': 'class A {\n}\n' });
    expect(folder.cite('c#/a#b.cs').path).toBe('c#/a#b.cs');
    expect(folder.cite('c#/a#b.cs#A')).toMatchObject({ path: 'c#/a#b.cs', start: 1, end: 2 });
  });

  test.each([
    ['src/b.ts', 'not_found', 'no such file'],
    ['src', 'invalid_input', 'not a file'],
    ['src/a.ts:0', 'invalid_input', 'upward from 1'],
    ['src/a.ts:3-2', 'invalid_input', 'upward from 1'],
    ['src/a.ts:2-90', 'invalid_input', 'has 3 lines'],
    ['src/a.ts#four', 'not_found', 'does not define'],
  ])('%s is refused', (place, code, words) => {
    expect(() => folderOf(THREE_LINES).cite(place)).toThrow(refusal(code, words));
  });

  test('any text parses', async () => {
    const check = (text) => expect(text).toContain(parseReference(text).path);
    await fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'a/.#:L1-( ') }), (text) => void check(text)),
      { seed: 1 },
    );
  });
});

describe('path escape', () => {
  test('a path or a link that leads outside is refused', () => {
    const folder = folderOf({ '../outside.txt': 'private', '.git/config': 'x', ...THREE_LINES });
    symlinkSync('../outside.txt', join(folder.root, 'link.txt'));
    symlinkSync('..', join(folder.root, 'up'));
    const outside = join(folder.root, '../outside.txt');
    for (const place of [
      '../outside.txt',
      '../missing.txt',
      `${outside}:1`,
      'link.txt',
      'up/outside.txt',
      '.git/config',
    ]) {
      expect(() => folder.cite(place)).toThrow(refusal('not_permitted', 'outside the project'));
    }
  });

  test('a cited file that becomes a link to the outside is not read', async () => {
    const folder = folderOf({ '../outside.ts': 'one()\nprivate()\nthree()\n', ...THREE_LINES });
    const anchor = folder.cite('src/a.ts');
    folder.write({ 'src/a.ts': null });
    symlinkSync('../../outside.ts', join(folder.root, 'src/a.ts'));
    expect(await folder.check(anchor)).toEqual({ state: 'gone', path: 'src/a.ts', start: 1, end: 3, wholeFile: true });
  });

  test.each(['../x', '/etc/x', 'C:/x', 'a\\..\\x', 'a/../../x', '.GIT/config', ''])(
    'an imported %j is refused',
    (path) => {
      expect(anchorSchema.safeParse({ path }).success).toBe(false);
    },
  );
});

describe('secrets', () => {
  const key = 'ghp_' + 'a1B2c3D4e5'.repeat(4);
  const pem = ['-----BEGIN PRIVATE' + ' KEY-----', 'MIIEvQIBADANBgkqhkiG9w0B', 'AQEFAASCBKcwggSjAgEAAoIB', '-----END PRIVATE' + ' KEY-----']; // prettier-ignore

  test('are in neither the anchor, its hashes nor a diff', async () => {
    const text = (secret, port) => `def connect():\n    return open("${secret}", ${port})\n`;
    const folder = folderOf({ 'a.py': text(key, 1) });
    const anchor = folder.cite('a.py#connect');
    expect(anchor.code).toContain('[REDACTED]');
    folder.write({ 'a.py': text(key.replace('a1', 'z9'), 1) });
    expect(folder.cite('a.py#connect')).toEqual(anchor);
    folder.write({ 'a.py': text(key, 2) });
    expect((await folder.check(anchor)).diff).toBe(
      '-    return open("[REDACTED]", 1)\n+    return open("[REDACTED]", 2)',
    );
  });

  test('a masked block keeps the line numbers below it', () => {
    const folder = folderOf({ 'a.txt': [...pem, 'after'].join('\n') });
    expect(folder.cite('a.txt:5').code).toBe('after');
    expect(folder.cite('a.txt:2-5').code).not.toContain('MIIE');
  });

  test('are masked in an anchor from elsewhere', () => {
    expect(maskAnchor({ path: 'a.py', code: `x = "${key}"` }).code).toBe('x = "[REDACTED]"');
  });
});

describe('symbols', () => {
  // prettier-ignore
  test.each([
    ['a.ts#run', 'run()\nexport const run = async () => {\n  go()\n}\n', 2, 4],
    ['a.ts#A.run', 'class A {\n  @Log()\n  private async run<T>(\n    a: T,\n  ): Promise<void> {\n    run(a)\n  }\n}\n', 2, 7],
    ['a.ts#f', 'function f(a: 1): 1\nfunction f(a: 2): 2\nfunction f(a) {\n  return a\n}\n', 1, 5],
    ['a.ts#Id', 'type Id =\n  | 1\n  | 2\nlet a\n', 1, 3],
    ['a.py#LIMIT', 'f(\n    LIMIT=1)\nLIMIT = [\n    1,\n]\n', 3, 5],
    ['a.go#Server', 'type Server struct {\n\tport int\n}\n', 1, 3],
    ['a.rs#MAX', 'pub const MAX: usize = 4;\n', 1, 1],
    ['a.rs#Cache', 'struct Cache;\nimpl Cache {\n}\n', 1, 1],
    ['a.c#parse', 'int parse(void);\nstatic char *parse(void)\n{\n\treturn 0;\n}\n', 2, 5],
    ['A.java#size', 'class A {\n  public Map<A, B> size() throws E {\n    return 1;\n  }\n}\n', 2, 4],
    ['a.rb#total', 'class A\n  def total\n    1\n  end\nend\n', 2, 4],
    ['a.sh#deploy', 'deploy() {\n  make\n}\n', 1, 3],
    ['Makefile#test', 'all:\n\tcc\ntest: all\n\t./run\n', 3, 4],
    ['package.json#scripts.test', '{\n  "scripts": {\n    "test": "x"\n  }\n}\n', 3, 3],
  ])('%s', (place, text, start, end) => {
    expect(folderOf({ [place.split('#')[0]]: text }).cite(place)).toMatchObject({ start, end });
  });

  test('an ambiguous one is refused with the choices', () => {
    const folder = folderOf({ 'a.py': 'class A:\n    def run(): 1\nclass B:\n    def run(): 2\n' });
    expect(() => folder.cite('a.py#run')).toThrow(
      expect.objectContaining({ code: 'ambiguous', hint: expect.stringContaining('B.run') }),
    );
  });
});

describe('automatic citations', () => {
  const files = {
    'src/auth.ts': 'export function checkToken() {\n  const localName = 1\n}\nexport function twiceDefined() {}\n',
    'src/index.ts': 'checkToken()\nfunction twiceDefined() {}\nfunction login() {}\n',
    'web/index.ts': 'export {}\n',
    'config.yaml': 'server:\n  port: 3000\n  host: localhost\n',
  };

  test.each([
    ['checkToken rejects old tokens.', ['src/auth.ts#checkToken']],
    ['Call `login` or login() first', ['src/index.ts#login']],
    ['Sessions live in auth.ts.', ['src/auth.ts']],
    ['Sessions live in .\\src\\auth.ts', ['src/auth.ts']],
    ['See (src/auth.ts:1-3).', ['src/auth.ts:1']],
    ['twiceDefined in `src/auth.ts` is a stub', ['src/auth.ts#twiceDefined']],
    ['The port is 3000, see config.yaml', ['config.yaml#server.port']],
    ['twiceDefined and index.ts are ambiguous; localName is private; login is a word', []],
    ['We use Node.js, e.g. on GitHub; see https://example.com/auth.ts, ../auth.ts and src/auth.ts:99', []],
  ])('%s', async (text, expected) => {
    const { root, tree } = folderOf(files);
    const anchors = await autoCite(text, mentionsIn(text), tree(), new ProjectNames(root));
    expect(anchors.map(({ path, symbol, start }) => path + (symbol ? `#${symbol}` : start ? `:${start}` : ''))).toEqual(
      expected,
    );
  });
});

test('any lines of any text are found intact in that text, and make a valid anchor', async () => {
  const pieces = [
    ...'()[]{}\'"`\\/#:;,-@|= \t',
    '\n',
    '\n',
    '\n  ',
    '"""',
    '${',
    '/*',
    '*/',
    '//',
    'a',
    'b',
    '1',
    'if ',
    'def f',
    'else',
  ];
  const texts = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 60, size: 'max' });
  const paths = fc.constantFrom(...SAMPLES.map(({ path }) => path), 'a.md', 'a.sh', 'a.toml', 'a.unknown');
  const holds = (path, text, one, other) => {
    const source = new Source(path, text);
    const [start, end] = [one, other].map((line) => 1 + (line % source.lines.length)).sort((a, b) => a - b);
    fc.pre(source.runOf({ start, end }) !== undefined);
    const print = printOf(source, { start, end });
    expect(anchorSchema.safeParse({ path, start, end, print }).success).toBe(true);
    expect(findMatch(source, print, start)).toEqual({ start, end, intact: true });
  };
  await fc.assert(fc.property(paths, texts, fc.nat(), fc.nat(), holds), { seed: 5, numRuns: 2000 });
});

test('the stored form stays as it is, or every saved citation would read as changed', () => {
  const digests = SAMPLES.map(
    ({ path, text, symbol }) => folderOf({ [path]: text }).cite(`${path}#${symbol}`).print.digest,
  );
  expect(digests).toMatchInlineSnapshot(`
    [
      "LsZyffwDUwuylCC7eel9eG",
      "ZmF_cwIOTP694uPFkGtove",
      "WCVlJGwq8J35F1eTx0IZv6",
      "2UpYyjifxeDcTdFxgvxDX8",
      "Drnasn-A2xuBksKqhgy-ng",
    ]
  `);
});

test('a file and a symbol are found in any prose, and all that is found stands in the text', async () => {
  const prose = fc.string({ unit: fc.constantFrom(...'aB_./:#`(\')"* \n1', 'ts', '::'), maxLength: 60 });
  const finds = (before, after) => {
    const text = `${before} src/auth.ts, checkToken ${after}`;
    const { files, symbols } = mentionsIn(text);
    expect([files, symbols]).toEqual([expect.arrayContaining(['src/auth.ts']), expect.arrayContaining(['checkToken'])]);
    for (const name of [...files, ...symbols]) expect(text.replaceAll('::', '.')).toContain(name);
  };
  await fc.assert(fc.property(prose, prose, finds), { seed: 1, numRuns: 500 });
});

test('without git, a hidden file counts as ignored', async () => {
  const tree = folderOf({ '.env': 'A=1', 'a.ts': '' }).tree();
  expect([await tree.isIgnored('.env'), await tree.isIgnored('a.ts')]).toEqual([true, false]);
});
