// The terms of a memory are computed again to erase it from the index, so any change to what these functions return
// needs a migration that rebuilds the index.
import { stemmer } from 'stemmer';
import { STOP_WORDS } from './words.js';

const LONGEST_TERM = 64;
const CACHED_WORDS = 300_000;
/** Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts in which spaces do not mark off single words. */
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+/g;
// No pattern on the path of a search ignores case: compiling one that does takes milliseconds.
const WORD = /\b[cfCF](?:\+\+|#)|[a-zA-Z\d\u0080-\uffff]+(?:[_.-]{1,2}[a-zA-Z\d\u0080-\uffff]+)*/g;
const PART_BOUNDARY = /[_.-]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const VERSION = /^[vV]?(\d+(?:\.\d+)+)$/;

/** One object for each term, so that counting a memory's terms needs no map, which would halve the rate of an import. */
export interface Term {
  readonly text: string;
  readonly stop: boolean;
  /** Scratch space for whoever counts. */
  visit: number;
  tally: number;
}

export const isUnspaced = (text: string): boolean => text >= '\u0e00' && text.search(UNSPACED) === 0;

/** Drops accents and turns punctuation outside ASCII into spaces, so that whatever else is outside ASCII is a letter. */
function fold(text: string): string {
  if (!/[\u0080-\uffff]/.test(text)) return text;
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\ufe00-\ufe0f]/g, '')
    .normalize('NFC')
    .replace(/[^\p{L}\p{N}\p{M} -~]/gu, ' ')
    .replace(UNSPACED, ' $& ');
}

/** The words of a text as written, with identifiers and version numbers in one piece. */
export const wordsOf = (text: string): string[] => fold(text).match(WORD) ?? [];

function bigrams(run: string): string[] {
  return run.length === 1 ? [run] : Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));
}

function partsOf(word: string): string[] {
  if (/^[A-Z]?[a-z]+$/.test(word)) return [word.toLowerCase()];
  if (isUnspaced(word)) return bigrams(word);
  // The index splits on ASCII punctuation, so a term spells it with signs from outside ASCII.
  if (/[+#]$/.test(word)) return [word.toLowerCase().replace('++', '⁺').replace('#', '♯')];
  const version = VERSION.exec(word)?.[1]?.split('.');
  if (version) return [...new Set([version.join('·'), version.slice(0, 2).join('·')])];
  const parts = word.split(PART_BOUNDARY).map((part) => part.toLowerCase());
  return parts.length > 1 ? [parts.join(''), ...parts] : parts;
}

const termsByWord = new Map<string, Term[]>();
const termsByPart = new Map<string, Term>();

function termOf(part: string): Term {
  let term = termsByPart.get(part);
  if (term) return term;
  const stop = STOP_WORDS.has(part);
  const text = stop ? part : stemmer(part);
  // Keyed apart from the parts, since a stem may have another stem in turn.
  term = termsByPart.get(` ${text}${stop ? ' ' : ''}`) ?? { text, stop, visit: 0, tally: 0 };
  termsByPart.set(part, term).set(` ${text}${stop ? ' ' : ''}`, term);
  return term;
}

/** Terms in reading order. An identifier gives itself and its parts; text without spaces gives pairs of characters. */
export function analyze(text: string): Term[] {
  const terms: Term[] = [];
  for (const word of wordsOf(text)) {
    let known = termsByWord.get(word);
    if (!known) {
      known = partsOf(word).map((part) => termOf(part.slice(0, LONGEST_TERM)));
      if (word.length <= LONGEST_TERM) termsByWord.set(word, known);
    }
    for (let at = 0; at < known.length; at++) terms.push(known[at]!);
  }
  return terms;
}

/** Bounds the memory that known words take. Terms from before a call are not the same objects as those after it. */
export function trimKnownWords(): void {
  if (termsByWord.size + termsByPart.size < CACHED_WORDS) return;
  termsByWord.clear();
  termsByPart.clear();
}

/** The stems of a text, without stop words. */
export function termsOf(text: string): string[] {
  trimKnownWords();
  const stems: string[] = [];
  for (const term of analyze(text)) if (!term.stop) stems.push(term.text);
  return stems;
}

/** FNV-1a, never 0. */
export function hashOf(text: string, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash || 1;
}
