import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folderOf, verdictAfter } from './project.js';
import { SAMPLES } from './samples.js';

describe.each(SAMPLES)('$path', ({ path, symbol, text, lines: [start, end], formatted, formattedLines, edits }) => {
  const files = { [path]: text };
  const range = `${path}:${start}-${end}`;
  const elsewhere = path.replace(/^.*\./, 'lib/other.');

  test('a symbol is cited with all of its lines', () => {
    expect(folderOf(files).cite(`${path}#${symbol}`)).toMatchObject({ path, start, end });
  });

  test('is valid at its new lines after a shift', async () => {
    const verdict = await verdictAfter(files, range, { [path]: `\n\n\n${text}` });
    expect(verdict).toEqual({ state: 'valid', path, start: start + 3, end: end + 3 });
  });

  test.each([range, `${path}#${symbol}`])('%s is valid after formatting, with CRLF and a BOM', async (place) => {
    const verdict = await verdictAfter(files, place, { [path]: `\uFEFF${formatted.replaceAll('\n', '\r\n')}` });
    expect(verdict).toMatchObject({ state: 'valid', start: formattedLines[0], end: formattedLines[1] });
  });

  test('the whole file is valid after formatting and renaming', async () => {
    const verdict = await verdictAfter(files, path, { [path]: null, [elsewhere]: formatted });
    expect(verdict).toMatchObject({ state: 'valid', path: elsewhere, movedFrom: path });
  });

  test('is followed to another file', async () => {
    const verdict = await verdictAfter(files, range, { [path]: text.split('\n')[0], [elsewhere]: text });
    expect(verdict).toEqual({ state: 'valid', path: elsewhere, start, end, movedFrom: path });
  });

  test.each(edits)('is changed by %j to %j, and recovers', async (before, after) => {
    const folder = folderOf(files);
    const anchors = [range, `${path}#${symbol}`, path].map(folder.cite);
    folder.write({ [path]: text.replace(before, after) });
    for (const anchor of anchors) {
      expect(await folder.check(anchor)).toMatchObject({
        state: 'changed',
        path,
        diff: expect.stringMatching(/^[-+]/),
      });
    }
    folder.write(files);
    for (const anchor of anchors) expect((await folder.check(anchor)).state).toBe('valid');
  });

  test('is changed, not gone, when its file is renamed and it is edited', async () => {
    const verdict = await verdictAfter(files, range, { [path]: null, [elsewhere]: text.replace(...edits[0]) });
    expect(verdict).toMatchObject({ state: 'changed', path: elsewhere, diff: expect.stringContaining(edits[0][1]) });
  });

  test('is gone with its lines or its file', async () => {
    const rest = text.split('\n').toSpliced(start - 1, end - start + 1);
    expect(await verdictAfter(files, range, { [path]: rest.join('\n') })).toEqual({ state: 'gone', path, start, end });
    expect(await verdictAfter(files, range, { [path]: null })).toEqual({ state: 'gone', path, start, end });
  });
});

const stateAfter = async (place, before, after) => {
  const path = place.replace(/[:#].*/, '');
  return (await verdictAfter({ [path]: before }, place, { [path]: after })).state;
};

// prettier-ignore
test.each([
  ['a longer expression', 'a.ts:1', 'const limit = 5\n', 'const limit = 5 * 60\n'],
  ['a chained call on a new line', 'a.ts:1-2', 'const rows = db\n  .select()\n', 'const rows = db\n  .select()\n  .limit(1)\n'],
  ['a negation', 'a.ts:3', 'if (\n  a &&\n  isAdmin(user)\n) go()\n', 'if (\n  a &&\n  !isAdmin(user)\n) go()\n'],
  ['an else branch', 'a.ts:1-3', 'if (a) {\n  go()\n}\n', 'if (a) {\n  go()\n}\nelse {\n  stop()\n}\n'],
  ['a decorator', 'a.ts:2-4', 'class A {\n  run() {\n    go()\n  }\n}\n', 'class A {\n  @Admin()\n  run() {\n    go()\n  }\n}\n'],
  ['an edit to a decorator above', 'a.py:2-3', '@ttl(5)\ndef f():\n    return 1\n', '@ttl(9)\ndef f():\n    return 1\n'],
  ['an except clause', 'a.py:1-4', 'try:\n    a()\nexcept A:\n    b()\n', 'try:\n    a()\nexcept A:\n    b()\nexcept B:\n    c()\n'],
  ['leaving a loop', 'a.py:4', 'def f():\n    for x in y:\n        a(x)\n        commit()\n', 'def f():\n    for x in y:\n        a(x)\n    commit()\n'],
  ['moving under another key', 'a.yml:3', 'db:\n  host: x\n  pool: 5\n', 'db:\n  host: x\npool: 5\n'],
  ['another list item', 'a.yml:1-2', 'hosts:\n- a\nport: 1\n', 'hosts:\n- a\n- b\nport: 1\n'],
  ['indentation in a script', 'a.yml#run', 'run: |\n  if a:\n    b\n    c\n', 'run: |\n  if a:\n    b\n  c\n'],
  ['a new value beside a twin', 'a.yml:2', 'dev:\n  port: 3000\nprod:\n  port: 3000\n', 'dev:\n  port: 8080\nprod:\n  port: 3000\n'],
  ['a new value beside a twin', 'a.json:3', '{\n"a": {\n"n": 1\n},\n"b": {\n"n": 1\n}\n}\n', '{\n"a": {\n"n": 2\n},\n"b": {\n"n": 1\n}\n}\n'],
  ['a new value beside a twin', 'a.toml#dev.port', '[dev]\nport = 1\n[prod]\nport = 1\n', '[dev]\nport = 2\n[prod]\nport = 1\n'],
  ['a new value beside a twin', 'a.go:2', 'func a() {\n\treturn true\n}\nfunc b() {\n\treturn true\n}\n', 'func a() {\n\treturn false\n}\nfunc b() {\n\treturn true\n}\n'],
  ['quotes that expand', 'a.sh:1', "echo '$HOME'\n", 'echo "$HOME"\n'],
  ['a space in a path', 'a.sh:1', 'rm -r /tmp/x\n', 'rm -r /tmp/ x\n'],
  ['a comment', 'a.c:1-2', '// Never null.\nint *p = q;\n', '// May be null.\nint *p = q;\n'],
  ['a comment inside', 'a.c:1-4', 'f() {\n  // Is null.\n  go(p);\n}\n', 'f() {\n  // Is not null.\n  go(p);\n}\n'],
  ['a cited comment', 'a.c:1', '// The pointer is never null.\nint *p;\n', '// The pointer is often null.\nint *p;\n'],
  ['a section', 'a.md#Setup', '# Setup\nRun make.\n# Use\n', '# Setup\nRun make.\n\nThen sign in.\n# Use\n'],
  ['an unknown language', 'a.xyz:1', 'limit <- 5\n', 'limit <- 6\n'],
])('changed by %s (%s)', async (_, place, before, after) => {
  expect(await stateAfter(place, before, after)).toBe('changed');
});

// prettier-ignore
test.each([
  ['an edit below the cited part of a function', 'a.py:1-2', 'def f():\n    a()\n    b()\n', 'def f():\n    a()\n    c()\n    d()\n'],
  ['a new function right after', 'a.py:1-2', 'def f():\n    a()\n', 'def f():\n    a()\ndef g():\n    b()\n'],
  ['a renamed class', 'a.py#A.f', 'class A:\n    def f(self):\n        a()\n', 'class B:\n    def f(self):\n        a()\n'],
  ['an unclosed bracket elsewhere', 'a.py:2-4', 'x = 1\ndef f():\n    a()\n    b()\n', 'x = g(\ndef f():\n    a()\n    b()\n'],
  ['a list joined into one line', 'a.ts:3', 'f([\n  one,\n  two,\n  three,\n])\n', 'f([one, two, three])\n'],
  ['an item after the last', 'a.json:2', '{\n"a": 1\n}\n', '{\n"a": 1,\n"b": 2\n}\n'],
  ['an edit to its twin', 'a.yml:2', 'dev:\n  port: 3000\nprod:\n  port: 3000\n', 'dev:\n  port: 3000\nprod:\n  port: 80\n'],
  ['a comment wrapped anew', 'a.c:1-2', '// Never null, by contract.\nint *p;\n', '// Never null,\n// by contract.\nint *p;\n'],
  ['a comment added inside', 'a.c:1-4', 'f() {\n  // Never null.\n  go(p);\n}\n', 'f() {\n  // Never null.\n  // See g.\n  go(p); // Slow.\n}\n'],
  ['a comment above', 'a.c:1', 'int *p;\n', '// Never null.\nint *p;\n'],
  ['a paragraph wrapped anew', 'a.md:1-2', 'Run make\nfirst.\n', 'Run\nmake first.\n'],
  ['a quote in a regular expression above', 'a.js:2', 'a = 1\nb = `x`\n', 'a = /[`"]/\nb = `x`\n'],
])('valid after %s', async (_, place, before, after) => {
  expect(await stateAfter(place, before, after)).toBe('valid');
});

test('code that is commented out is not valid', async () => {
  expect(await stateAfter('a.ts:1-3', 'function f() {\n  go()\n}\n', '/*\nfunction f() {\n  go()\n}\n*/\n')).not.toBe(
    'valid',
  );
});

test('a short line is not found by chance in another file', async () => {
  const files = { 'a.ts': 'function f() {\n  return null\n}\n', 'b.ts': 'function f() {\n  return null\n}\n' };
  expect((await verdictAfter(files, 'a.ts:2', { 'a.ts': 'export {}\n' })).state).toBe('gone');
});

test('the diff shows the edit and leaves out what was only reformatted', async () => {
  const before = "function f() {\n  a('x')\n  return 1\n}\n";
  const verdict = await verdictAfter({ 'a.ts': before }, 'a.ts#f', {
    'a.ts': 'function f() {\n\ta("x");\n\treturn 2;\n}\n',
  });
  expect(verdict.diff).toBe('-  return 1\n+\treturn 2;');
});

test('the diff of a rewrite is short and shows both sides', async () => {
  const body = (name) => `def f():\n${Array.from({ length: 100 }, (_, n) => `    ${name}(${n})\n`).join('')}`;
  const { diff } = await verdictAfter({ 'a.py': body('old') }, 'a.py#f', { 'a.py': body('new') });
  expect(diff.split('\n')).toHaveLength(13);
  expect(diff).toMatch(/^- {4}old\(0\)[^]*\+ {4}new\(0\)[^]*188 more changed lines$/);
});

test('an edit past the stored part of a long file is noticed', async () => {
  const text = Array.from({ length: 3000 }, (_, n) => `value${n} = ${n}\n`).join('');
  const verdict = await verdictAfter({ 'a.py': text }, 'a.py', { 'a.py': text.replace('= 2999', '= 0') });
  expect(verdict).toMatchObject({ state: 'changed', diff: expect.stringContaining('past the first') });
});

test('a binary file is compared by its bytes and followed when renamed', async () => {
  const files = { 'logo.png': Buffer.from([1, 0, 2]) };
  expect((await verdictAfter(files, 'logo.png', { 'logo.png': Buffer.from([1, 0, 3]) })).state).toBe('changed');
  const renamed = await verdictAfter(files, 'logo.png', { 'logo.png': null, 'img/a.png': files['logo.png'] });
  expect(renamed).toMatchObject({ state: 'valid', path: 'img/a.png' });
});

test('a deleted function is gone although a similar one remains, and a renamed one is changed', async () => {
  const define = (name, sign) => `def ${name}(left, right):\n    check(left, right)\n    return left ${sign} right\n\n`;
  const before = define('add', '+') + define('subtract', '-');
  expect(await stateAfter('a.py#add', before, define('subtract', '-'))).toBe('gone');
  const renamed = await verdictAfter({ 'a.py': before }, 'a.py#add', {
    'a.py': define('subtract', '-') + define('plus', '+'),
  });
  expect(renamed).toMatchObject({
    state: 'changed',
    start: 5,
    end: 7,
    diff: '-def add(left, right):\n+def plus(left, right):',
  });
});

test('a long comment is found among many of its length, and of two copies the nearer', async () => {
  const remarks = Array.from({ length: 20_000 }, (_, n) => `// remark ${10_000 + n}\n`).join('');
  const moved = (text, lines) => verdictAfter({ 'a.ts': text }, `a.ts:${lines}`, { 'a.ts': `run();\n${text}` });
  expect(await moved(remarks, '5000-15000')).toMatchObject({ state: 'valid', start: 5001, end: 15_001 });
  expect(await moved('// Same\na();\nb();\nc();\n// Same\n', '5')).toMatchObject({ state: 'valid', start: 6 });
});

test('cited code stays valid through any blank lines and comments around it, and never through an edit', async () => {
  const folder = folderOf({ 'a.ts': '' });
  const statements = fc.uniqueArray(fc.nat(999), { minLength: 3, maxLength: 12 });
  const padding = fc.array(fc.constantFrom('', '\n', '// Note\n', '/* Note */\n'), { minLength: 12, maxLength: 12 });
  const property = fc.property(statements, fc.nat(), padding, async (numbers, pick, before) => {
    const lines = numbers.map((n) => `const value${n} = compute(${n}, 'x');\n`);
    const at = pick % lines.length;
    folder.write({ 'a.ts': lines.join('') });
    const anchor = folder.cite(`a.ts:${at + 1}`);
    const text = lines.map((line, n) => before[n] + line.replaceAll("'", '"')).join('');
    folder.write({ 'a.ts': text });
    const start = text.split('\n').findIndex((line) => line.includes(`value${numbers[at]} `)) + 1;
    expect(await folder.check(anchor)).toMatchObject({ state: 'valid', start });
    folder.write({ 'a.ts': text.replace(`compute(${numbers[at]},`, 'compute(-1,') });
    expect((await folder.check(anchor)).state).toBe('changed');
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
