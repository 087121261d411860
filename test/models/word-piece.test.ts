import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sortVocabulary, tokenize } from '../../src/adapters/embedders/local/word-piece.js';

const reserved = Array.from({ length: 103 }, (_, id) => `[unused${id}]`);
const vocabularyOf = (pieces) => sortVocabulary([...reserved, ...pieces, ''].join('\n'));
const pieces = ['!', '.', 'get', '##user', '##use', '##s', 'cafe', '缓', 'a', '##a'];
const vocabulary = vocabularyOf(pieces);
const split = (text, limit = 50) =>
  tokenize(text, vocabulary, limit).map((id) => pieces[id - 103] ?? { 100: '?', 101: '<', 102: '>' }[id]);

test.each([
  ['', '< >'],
  ['getUsers!', '< get ##user ##s ! >'],
  ['CAFÉ.\u200bget', '< cafe . get >'],
  ['getx a', '< ? a >'],
  ['a缓存a', '< a 缓 ? a >'],
  ['a'.repeat(101), '< ? >'],
])('splits %j', (text, expected) => {
  expect(split(text).join(' ')).toBe(expected);
});

test('cuts at the limit and still marks the end', () => {
  expect(split('getusers getusers', 4)).toEqual(['<', 'get', '##user', '>']);
});

test('finds every piece of any vocabulary', async () => {
  const words = fc.uniqueArray(fc.stringMatching(/^[a-z0-9]{1,4}$/), { minLength: 1 });
  const property = fc.property(words, (list) => {
    expect(tokenize(list.join(' '), vocabularyOf(list), 500)).toEqual([101, ...list.map((_, id) => id + 103), 102]);
  });
  await fc.assert(property, { seed: 1 });
});
