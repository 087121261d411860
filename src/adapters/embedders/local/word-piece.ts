// BERT's uncased WordPiece tokenizer. A general tokenizer library spends more time building its tables than the rest
// of a hook takes, so pieces are looked up in a sorted text that needs no parsing.

const UNKNOWN = 100;
const START = 101;
const END = 102;
const LONGEST_WORD = 100;

const ASCII_PUNCTUATION = '!-/:-@\\[-`{-~';
const HAN =
  '\\u3400-\\u4dbf\\u4e00-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{2a6df}\\u{2a700}-\\u{2ceaf}\\u{2f800}-\\u{2fa1f}';
const wordPattern = (single: string): RegExp => new RegExp(`[${single}]|[^\\s${single}]+`, 'gu');
const asciiWord = wordPattern(ASCII_PUNCTUATION);
let unicodeWord: RegExp | undefined;

/** Turns a `vocab.txt`, where a piece's id is its line number, into sorted lines of `piece id`. */
export function sortVocabulary(vocabulary: string): string {
  const pieces = vocabulary.trimEnd().split('\n');
  return pieces
    .map((piece, id) => `${piece} ${id}\n`)
    .sort()
    .join('');
}

/** At most `limit` token ids, including those that mark the start and the end. */
export function tokenize(text: string, sortedVocabulary: string, limit: number): number[] {
  const ids = [START];
  for (const [word] of wordsOf(text)) {
    if (ids.length >= limit) break;
    ids.push(...piecesOf(word, sortedVocabulary));
  }
  return [...ids.slice(0, limit - 1), END];
}

function wordsOf(text: string): Iterable<RegExpMatchArray> {
  // Compiling Unicode classes takes milliseconds, and most text needs none.
  if (/^[\t\n\r -~]*$/.test(text)) return text.toLowerCase().matchAll(asciiWord);
  unicodeWord ??= wordPattern(`${ASCII_PUNCTUATION}\\p{P}${HAN}`);
  return text
    .toLowerCase()
    .normalize('NFD')
    .replace(/(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{Mn}\ufffd]/gu, '')
    .matchAll(unicodeWord);
}

function piecesOf(word: string, sortedVocabulary: string): number[] {
  if (word.length > LONGEST_WORD) return [UNKNOWN];
  const ids: number[] = [];
  let [start, end] = [0, word.length];
  while (start < word.length) {
    if (end === start) return [UNKNOWN];
    const id = idOf((start > 0 ? '##' : '') + word.slice(start, end), sortedVocabulary);
    if (id === undefined) {
      end--;
    } else {
      ids.push(id);
      [start, end] = [end, word.length];
    }
  }
  return ids;
}

function idOf(piece: string, lines: string): number | undefined {
  const key = `${piece} `;
  let [low, high] = [0, lines.length];
  while (low < high) {
    const start = lines.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
    const end = lines.indexOf('\n', start);
    const line = lines.slice(start, end);
    if (line.startsWith(key)) return Number(line.slice(key.length));
    if (line < key) low = end + 1;
    else high = start;
  }
  return undefined;
}
