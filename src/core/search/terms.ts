import { stemmer } from 'stemmer';

const CJK = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}`;
const WORD = new RegExp(String.raw`((?:(?=\p{L})[${CJK}])+)|\d+(?:\.\d+)+|(?:(?![${CJK}])[\p{L}\p{N}\p{M}])+`, 'gu');
const IDENTIFIER_PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;

const fold = (word: string): string =>
  stemmer(
    word
      .normalize('NFD')
      .replace(/[\u0300-\u036f]/g, '')
      .toLowerCase(),
  );

/** The same splitting serves records and queries. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [word, cjk] of text.normalize('NFKC').matchAll(WORD)) {
    if (cjk) {
      const letters = [...cjk];
      terms.push(
        ...(letters.length === 1 ? letters : letters.slice(1).map((letter, index) => letters[index] + letter)),
      );
      continue;
    }
    terms.push(fold(word).replaceAll('.', '·'));
    const parts = /^\w+$/.test(word) ? word.match(IDENTIFIER_PART)! : [];
    if (parts.length > 1) terms.push(...parts.map(fold));
  }
  return terms;
}
