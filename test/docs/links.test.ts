import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseCommandLine } from '../../src/surfaces/cli/arguments.js';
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

test('every command line in the docs is one that Tacit takes', async () => {
  const commands = await allCommands();
  const isWrong = (line) => {
    const words = line.replace(/ [<>|#&] .*| &&.*/, '').match(/"[^"]*"|'[^']*'|<[^>]*>|\S+/g);
    const name = [words.slice(0, 2).join(' '), words[0]].find((candidate) => commands[candidate]);
    if (!name) return !Object.keys(commands).some((other) => other.startsWith(`${words[0]} `));
    try {
      parseCommandLine(name, commands[name], words.slice(name.split(' ').length));
      return false;
    } catch (error) {
      // Prose names commands and options without their arguments.
      return !/missing/.test(error.message);
    }
  };
  const lines = PAGES.flatMap((page) =>
    [...read(page).matchAll(/(?:`|^\$? ?)tacit ([a-z][^`\n]*)/gm)].map(([, line]) => line),
  );
  expect(lines.filter((line) => !/[[|…]/.test(line) && isWrong(line))).toEqual([]);
});

test('the README lists every page', () => {
  expect(DOCS.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});
