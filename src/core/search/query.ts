import { speakerCode } from './catalog.js';
import type { Dates, Period } from './dates.js';
import { analyze, termsOf, wordsOf } from './terms.js';
import { EVERYDAY_STEMS } from './words.js';

/** Of a longer query, such as a prompt around a pasted log, the start and the end count. */
const [FIRST_TERMS, LAST_TERMS] = [40, 24];

const ROLES = new Map([
  ['user', /\b(?:I|me)\b.{0,12}\b(?:sa(?:y|id)|t(?:ell|old)|ask|mention|wr[io]te|want)/i],
  [
    'assistant',
    /\b(?:you|the (?:assistant|agent))\b.{0,12}\b(?:sa(?:y|id)|t(?:ell|old)|suggest|recommend|propos|explain)/i,
  ],
]);

/** Without this, a word in lower case is not taken for a name: "mark the test" is not about Mark. */
const ASKS_WHO = /\b(?:sa(?:y|ys|id)|t(?:ell|old)|thinks?|mention\w*|suggest\w*|wr[io]te|did|does)\b/;

const ASKS_WHAT = /\b(?:what|which|when|who|anything|show|list|tell|remind)\b/;

export interface QueryTerm {
  text: string;
  weight: number;
  /** A word of a date: a text that holds it gains, and one that lacks it is no worse a match. */
  optional: boolean;
}

export interface Query {
  text: string;
  terms: QueryTerm[];
  periods: Period[];
  /** The codes of the speakers that it asks about. */
  speakers: Set<number>;
  /** It asks only what happened at a time, or what someone said. */
  open: boolean;
  /** It names a time or a speaker in passing, and no subject: "fix this today". */
  aimless: boolean;
}

export function parseQuery(text: string, dates: Dates, isSpeaker: (code: number) => boolean): Query {
  // "User" and "agent" are everyday words of programming, so roles are known by "I said" and "you said" alone.
  const isName = (word: string): boolean =>
    !ROLES.has(word.toLowerCase()) && (!/^[a-z]/.test(word) || ASKS_WHO.test(text));
  const names = wordsOf(text).filter((word) => isSpeaker(speakerCode(word)) && isName(word));
  const roles = [...ROLES]
    .filter(([role, cue]) => isSpeaker(speakerCode(role)) && cue.test(text))
    .map(([role]) => role);
  const content = termsOf(text);
  const named = new Set(termsOf(names.join(' ')));
  const ofDates = new Set(termsOf(dates.words));
  const terms = [...new Set(content.length > 0 ? content : analyze(text).map((term) => term.text))].map((term) => ({
    text: term,
    weight: EVERYDAY_STEMS.has(term) || named.has(term) ? 0.4 : 1,
    optional: named.has(term) || ofDates.has(term),
  }));
  terms.splice(FIRST_TERMS, terms.length - FIRST_TERMS - LAST_TERMS);
  const speakers = new Set([...names, ...roles].map(speakerCode));
  const narrowed = dates.periods.length > 0 || speakers.size > 0;
  const open = narrowed && terms.every(({ weight, optional }) => optional || weight < 1);
  const aimless = open && !ASKS_WHAT.test(text.toLowerCase());
  return { text, terms, periods: dates.periods, speakers, open, aimless };
}
