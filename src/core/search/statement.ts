import { sentencesOf } from './passages.js';
import { termsOf, wordsOf } from './terms.js';
import { EVERYDAY_STEMS } from './words.js';

/** A longer memory says several things, and only its first sentence is taken as its claim. */
const LONGEST_CLAIM = 400;

const CUE_STEMS = new Set(['instead', 'rather', 'longer', 'avoid', 'prefer', 'anymor', 'default']);
// These read the claim in lower case, but for SETTING.
const PHRASE = String.raw`(.+?)(?=\s(?:for|with|to|by|in favou?r|but|because|since|as|and|so)\b|[,;:!(]|\.(?:\s|$)|$)`;
const ABANDONS = new RegExp(
  String.raw`(?:(?:^|[.;:] |\b(?:we|i|have|'ve|team) )(?:dropped|replaced|abandoned|ditched|retired|stopped using)` +
    String.raw`|\bno longer|\b(?:switch|mov|migrat)(?:ed|ing)?(?: \w+){0,2}? (?:from|off))\s${PHRASE}`,
  'g',
);
const NEGATES =
  /(?:\b(?:not|never|no|avoid|cannot|instead of|rather than)|n['’]t)\s(.+?)(?=\s(?:but|because|since)\b|[,;:!(]|\.(?:\s|$)|$)/g;
const ADOPTS = /\b(?:use[sd]?|using|chose|picked|adopted|prefer|decided)\b/;
const NUMBER =
  /(?<![\w#-]|^(?!use |keep |wait )\w+ (?=[\d.]+ \w))v?\d+(?:\.\d+)*[a-z%]{0,3}\b|(?<!\w)['"][^'"\s]+['"]/g;
const IDENTIFIER = /[a-z][A-Z]|_|[a-zA-Z]-\d|\w\w\.[a-z]/;
const CHOICE = /\b(?:use|prefer) (?<value>[^,.]+?) (?:for|as) (?<subject>.+)/;
const SETTING = /^(?<subject>.+?)(?: is| are|:| =) (?<value>now \S+|[A-Z`]\S*(?: \S+)?|(?<=\w{4} \w{3,} is )\S+?)\.?$/;

/** What a short text claims, read from its wording alone. */
export interface Statement {
  claim: string;
  /** Every term that says something, but for the values. */
  terms: Set<string>;
  /** Numbers and quoted literals. */
  values: Set<string>;
  /** Phrases after "never", "not" or "instead of". */
  negated: string[][];
  /** Phrases after "we dropped", "no longer" or "switched from". */
  abandoned: string[][];
  /** The terms outside both. */
  affirmed: Set<string>;
  adopts: boolean;
  /** From "use X for Y" and "Y is X". */
  choice?: { subject: string; value: string[] };
}

/** `duplicate` says the same again; `conflict` says something else about the same subject. */
export type Relation = 'duplicate' | 'conflict';

const telling = (text: string): string[] =>
  termsOf(text).filter((term) => !EVERYDAY_STEMS.has(term) && !CUE_STEMS.has(term));

const phrases = (text: string, cue: RegExp): string[][] =>
  [...text.matchAll(cue)].map((match) => telling(match[1]!)).filter((phrase) => phrase.length > 0);

const identifiersIn = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => IDENTIFIER.test(word))
    .map((word) => word.toLowerCase().replaceAll('_', ''));

const orderIn = (text: string): string[] => text.toLowerCase().match(/\b(?:before|after)\b/g) ?? [];

export function statementOf(text: string): Statement {
  const claim = text.length <= LONGEST_CLAIM ? text.trim() : (sentencesOf(text.slice(0, LONGEST_CLAIM))[0] ?? '');
  // Identifiers are split first, since that needs their case.
  const lower = claim.replace(/[a-z](?=[A-Z])/g, '$&_').toLowerCase();
  const values = new Set(lower.match(NUMBER));
  const words = lower.replace(NUMBER, ' ');
  const kept = words.replace(ABANDONS, ' ');
  const affirmed = new Set(telling(kept.replace(NEGATES, ' ')));
  const [abandoned, negated] = [phrases(words, ABANDONS), phrases(kept, NEGATES)];
  const frame = negated.length > 0 ? undefined : (CHOICE.exec(lower) ?? SETTING.exec(claim))?.groups;
  const subject = frame && telling(frame.subject!).join(' ');
  return {
    claim,
    terms: new Set([...affirmed, ...abandoned.flat(), ...negated.flat()]),
    values,
    negated,
    abandoned,
    affirmed,
    adopts: ADOPTS.test(lower),
    choice: subject ? { subject, value: telling(frame.value!) } : undefined,
  };
}

function countShared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return shared;
}

export const nested = (a: ReadonlySet<string>, b: ReadonlySet<string>): boolean =>
  countShared(a, b) === Math.min(a.size, b.size);

/** The Dice coefficient of two statements' terms. */
export const overlap = (a: Statement, b: Statement): number =>
  (2 * countShared(a.terms, b.terms)) / (a.terms.size + b.terms.size || 1);

/** Whether `statement` stands for one of the phrases that `denier` only ever denies. */
const affirmsOne = (statement: Statement, denier: Statement, denied: string[][]): string[] | undefined =>
  denied.find(
    (phrase) =>
      phrase.every((term) => statement.affirmed.has(term)) && !phrase.every((term) => denier.affirmed.has(term)),
  );

export function conflicts(older: Statement, newer: Statement): boolean {
  const abandoned = affirmsOne(older, newer, newer.abandoned);
  if (abandoned && (older.adopts || abandoned.length * 4 >= older.terms.size)) return true;
  if (older.choice && older.choice.subject === newer.choice?.subject)
    if (!nested(new Set(older.choice.value), new Set(newer.choice.value))) return true;
  if (overlap(older, newer) < 0.5) return false;
  if (affirmsOne(older, newer, newer.negated) ?? affirmsOne(newer, older, older.negated)) return true;
  return !nested(older.values, newer.values) && nested(older.terms, newer.terms) && overlap(older, newer) > 0.65;
}

/** Whether two statements could be the same claim: no value differs and neither denies the other. */
export const agree = (a: Statement, b: Statement): boolean =>
  nested(a.values, b.values) && !conflicts(a, b) && !conflicts(b, a);

/** The same sentence with one word swapped draws a contrast, as between staging and production. */
export function contrast(a: Statement, b: Statement): boolean {
  const others = [...b.terms];
  return a.terms.size === b.terms.size && [...a.terms].filter((term, at) => term !== others[at]).length === 1;
}

/** Small differences that change the point: "OC-12" and "OC-13", `getById` and `getByName`, "before" and "after". */
export const differInParticulars = (a: Statement, b: Statement): boolean =>
  [identifiersIn, orderIn].some((read) => !nested(new Set(read(a.claim)), new Set(read(b.claim))));

export function relationOf(older: Statement, newer: Statement): Relation | undefined {
  if (conflicts(older, newer)) return 'conflict';
  if (overlap(older, newer) < 0.8 || !agree(older, newer)) return undefined;
  return contrast(older, newer) || differInParticulars(older, newer) ? undefined : 'duplicate';
}
