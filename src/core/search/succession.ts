// Which of several memories on one subject is in force.
import { type Held, newestFirst, replacementsOf } from '../store/memories.js';
import type { Candidates } from './candidates.js';
import { hashedCosine } from './hashed-vector.js';
import { addSignal, type Hit, isNote } from './hit.js';
import { sentencesOf } from './passages.js';
import { conflicts } from './statement.js';
import { challengersOf, statementIn } from './subjects.js';
import { termsOf } from './terms.js';

/** How many of the best hits are checked for a later word on their subject, and how many may have that word. */
const [CHECKED, RIVALS] = [5, 20];
const SHORTEST_PHRASE = 3;
/** How many other terms may stand between the query's in a phrase. */
const SLACK = 2;
const SCANNED_CHARACTERS = 10_000;
/** A restatement that scores this far below the best is about something else after all. */
const WIDEST_GAP = 3.5;

/** Puts `later` just ahead of `earlier`. */
function overtake(later: Hit, earlier: Hit, signal: 'graph' | 'recency'): void {
  if (later.score <= earlier.score) addSignal(later, signal, earlier.score - later.score + 0.001);
  later.evidence = Math.max(later.evidence, earlier.evidence);
  later.specificity = Math.max(later.specificity, earlier.specificity);
}

/** The ends of the chains of replacements that start at a memory. A chain that loops ends at its newest link. */
function inForce(candidates: Candidates, start: Held): Held[] {
  const chain = new Map([[start.memory.id, start]]);
  const ends: Held[] = [];
  for (const link of chain.values()) {
    const next = replacementsOf(candidates.stores, link.memory);
    if (next.length === 0) ends.push(link);
    for (const held of next) if (!chain.has(held.memory.id)) chain.set(held.memory.id, held);
  }
  return ends.length > 0 ? ends : [...chain.values()].sort(newestFirst).slice(0, 1);
}

/** A replaced memory gives its place to its replacement. */
export function followReplacements(candidates: Candidates, hits: readonly Hit[]): void {
  if (hits.length === 0) return;
  const { stores } = candidates;
  const names = JSON.stringify(hits.flatMap(({ memory: { id, ref } }) => (ref ? [id, ref] : [id])));
  const sql = 'SELECT target FROM json_each(?) JOIN replacements ON target = value';
  const replaced = new Set<string | undefined>(stores.flatMap((store) => store.column<string>(sql, names)));
  for (const hit of hits.filter(({ memory }) => replaced.has(memory.id) || replaced.has(memory.ref))) {
    for (const end of inForce(candidates, hit).filter(({ memory }) => memory.id !== hit.memory.id)) {
      hit.superseded = true;
      // What an old version of a memory file said may be gone from the new one.
      const successor = hit.memory.kind === 'file' ? undefined : candidates.admit(end);
      if (successor) overtake(successor, hit, 'graph');
    }
  }
}

/** A note that a later one contradicts is marked, and the later one leads. */
export function markReversals(candidates: Candidates): void {
  const isLive = (hit: Hit | undefined): hit is Hit => hit !== undefined && !hit.superseded && isNote(hit.memory);
  const best = candidates.hits.slice(0, RIVALS);
  const challengers = best
    .slice(0, CHECKED)
    .filter(isLive)
    .flatMap(({ memory }) => challengersOf(candidates.stores, memory).flatMap((held) => candidates.admit(held) ?? []));
  followReplacements(candidates, challengers);
  // Reading statements is slow, and two that are not filed under one subject conflict only if they are worded alike.
  const mayConflict = (older: Hit, newer: Hit): boolean =>
    challengers.includes(newer) || hashedCosine(older.hashed, newer.hashed) > 0.25;
  // Oldest first, so that the lead passes along a chain of changes.
  const notes = [...new Set([...best, ...challengers])].filter(isLive).sort(newestFirst).reverse();
  for (const [at, older] of notes.entries()) {
    const newer = notes
      .slice(at + 1)
      .findLast((hit) => mayConflict(older, hit) && conflicts(statementIn(older.memory), statementIn(hit.memory)));
    if (!newer) continue;
    older.possiblyReplacedBy = newer.memory.id;
    if (!asksForValueOf(candidates, older, newer) && older.signals.date <= newer.signals.date)
      overtake(newer, older, 'recency');
  }
}

/** Whoever asks about "Python 3.9" wants that note first, even if a later one says the same of 3.10. */
function asksForValueOf({ rarities }: Candidates, older: Hit, newer: Hit): boolean {
  const named = ({ memory }: Hit): number =>
    termsOf([...statementIn(memory).values].join(' ')).filter((term) => rarities.has(term)).length;
  return named(older) > named(newer);
}

/** Whether one sentence that is no question holds all the terms, close together. */
function states({ memory }: Hit, terms: readonly string[]): boolean {
  return sentencesOf(memory.text.slice(0, SCANNED_CHARACTERS)).some((sentence) => {
    if (/\?\W*$/.test(sentence)) return false;
    const said = termsOf(sentence);
    return said.some((first, at) => {
      const phrase = terms.includes(first) ? said.slice(at, at + terms.length + SLACK) : [];
      return terms.every((term) => phrase.includes(term));
    });
  });
}

/** When several notes, or several turns, each state the very thing that was asked, the newest of them leads. */
export function promoteLatestStatement(candidates: Candidates): void {
  const { terms, periods } = candidates.query;
  const telling = terms.filter(({ weight }) => weight === 1);
  const asked = (telling.length < SHORTEST_PHRASE ? terms : telling).map(({ text }) => text);
  if (asked.length < SHORTEST_PHRASE || periods.length > 0) return;
  const rivals = candidates.hits
    .slice(0, RIVALS)
    .filter((hit) => hit.memory.kind !== 'commit' && !hit.superseded && hit.coverage > 0.7);
  const leader = rivals.slice(0, CHECKED).find((hit) => states(hit, asked));
  if (!leader) return;
  const isPeer = (hit: Hit): boolean =>
    isNote(hit.memory) === isNote(leader.memory) &&
    leader.score - hit.score < WIDEST_GAP &&
    hit.signals.speaker >= leader.signals.speaker;
  const latest = rivals
    .filter(isPeer)
    .sort(newestFirst)
    .find((hit) => states(hit, asked))!;
  if (latest !== leader) overtake(latest, rivals.find(isPeer)!, 'recency');
}
