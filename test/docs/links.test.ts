import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { allCommands } from '../../src/surfaces/cli/groups.js';

const DOCS = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const PAGES = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...DOCS];
const read = (page) => readFileSync(page, 'utf8');
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('every link in %s leads somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('every command that the docs name exists', async () => {
  const known = new Set(Object.keys(await allCommands()).map((name) => name.split(' ')[0]));
  const named = PAGES.flatMap((page) => [...read(page).matchAll(/(?:`|^)tacit ([a-z]+)/gm)].map(([, word]) => word));
  expect(named.filter((word) => !known.has(word))).toEqual([]);
});

test('the README lists every page', () => {
  expect(DOCS.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});
