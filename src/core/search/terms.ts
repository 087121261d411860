// The terms of a memory are computed again to erase it from the index, so any change to what these functions return
// needs a migration that rebuilds the index.
import { stemmer } from 'stemmer';
import { STOP_WORDS } from './words.js';

const LONGEST_TERM = 64;
const CACHED_WORDS = 50_000;
/** Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts in which spaces do not mark off single words. */
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+/g;
const WORD = /\b[cf](?:\+\+|#)|[a-z\d\u0080-\uffff]+(?:[_.-]{1,2}[a-z\d\u0080-\uffff]+)*/gi;
const PART_BOUNDARY = /[_.-]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const VERSION = /^v?(\d+(?:\.\d+)+)$/i;

interface WordTerms {
  content: string[];
  stop: string[];
}

export const isUnspaced = (text: string): boolean => text.search(UNSPACED) === 0;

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

const stem = (word: string): string => stemmer(word.slice(0, LONGEST_TERM));

function bigrams(run: string): string[] {
  return run.length === 1 ? [run] : Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));
}

function split(word: string): WordTerms {
  if (isUnspaced(word)) return { content: bigrams(word), stop: [] };
  // The index splits on ASCII punctuation, so a term spells it with signs from outside ASCII.
  if (/[+#]$/.test(word)) return { content: [word.toLowerCase().replace('++', '⁺').replace('#', '♯')], stop: [] };
  const version = VERSION.exec(word)?.[1]?.slice(0, LONGEST_TERM).split('.');
  if (version) return { content: [...new Set([version.join('·'), version.slice(0, 2).join('·')])], stop: [] };
  const parts = word.split(PART_BOUNDARY).map((part) => part.toLowerCase());
  const whole = parts.length > 1 ? [parts.join('')] : [];
  return {
    content: [...whole, ...parts.filter((part) => !STOP_WORDS.has(part))].map(stem),
    stop: parts.filter((part) => STOP_WORDS.has(part)),
  };
}

const cache = new Map<string, WordTerms>();

function termsOfWord(word: string): WordTerms {
  let terms = cache.get(word);
  if (terms) return terms;
  terms = split(word);
  if (cache.size >= CACHED_WORDS) cache.clear();
  if (word.length <= LONGEST_TERM) cache.set(word, terms);
  return terms;
}

/** Stems in reading order. An identifier gives itself and its parts; text without spaces gives pairs of characters. */
export function analyze(text: string): WordTerms {
  const all: WordTerms = { content: [], stop: [] };
  for (const word of wordsOf(text)) {
    const { content, stop } = termsOfWord(word);
    for (const term of content) all.content.push(term);
    for (const term of stop) all.stop.push(term);
  }
  return all;
}

export const termsOf = (text: string): string[] => analyze(text).content;

/** FNV-1a, never 0. */
export function hashOf(text: string, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash || 1;
}
