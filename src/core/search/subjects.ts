import type { Memory } from '../memory/memory.js';
import { type Held, memoriesAt, selectHeld } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { isNote } from './hit.js';
import { NOTES, postingsOf, seqOf } from './postings.js';
import { conflicts, type Relation, relationOf, type Statement, statementOf } from './statement.js';

const MOST_COMPARED = 8;
const MOST_TERMS = 8;

const statements = new WeakMap<Memory, Statement>();

export function statementIn(memory: Memory): Statement {
  if (!statements.has(memory)) statements.set(memory, statementOf(memory.text));
  return statements.get(memory)!;
}

/** The nodes under which a note is filed so that what it may overturn can find it, whatever the query was. */
export function subjectNodesOf(memory: Memory): string[] {
  if (!isNote(memory)) return [];
  const { abandoned, choice } = statementIn(memory);
  return [...abandoned.map(([term]) => `abandons:${term}`), ...(choice ? [`subject:${choice.subject}`] : [])];
}

/** Later notes that abandon something that this one names, or make another choice on its subject. */
export function challengersOf(stores: readonly Store[], memory: Memory): Held[] {
  const { affirmed, choice } = statementIn(memory);
  const nodes = [...[...affirmed].map((term) => `abandons:${term}`), ...(choice ? [`subject:${choice.subject}`] : [])];
  const filed = selectHeld(
    stores,
    `WHERE m.seq IN (SELECT seq FROM links WHERE node IN (SELECT value FROM json_each(?)))
     AND +m.time >= ? AND m.id <> ? ORDER BY +m.time DESC LIMIT ${MOST_COMPARED}`,
    ...[JSON.stringify(nodes), Date.parse(memory.time), memory.id],
  );
  return filed.filter((later) => conflicts(statementIn(memory), statementIn(later.memory)));
}

/** The notes of a store that share the most of some terms, with rare terms counting for more. */
function notesSharing(store: Store, terms: readonly string[]): number[] {
  const shared = new Map<number, number>();
  for (const term of terms) {
    const postings = postingsOf(store, term, NOTES);
    const rarity = 1 / Math.log(2 + postings.length);
    for (const posting of postings) shared.set(seqOf(posting), (shared.get(seqOf(posting)) ?? 0) + rarity);
  }
  return [...shared]
    .sort((a, b) => b[1] - a[1] || b[0] - a[0])
    .slice(0, MOST_COMPARED)
    .map(([seq]) => seq);
}

/** The stored notes that a new text repeats or contradicts, judged by wording alone so that saving waits for no model. */
export function notesOnSubjectOf(stores: readonly Store[], text: string): (Held & { relation: Relation })[] {
  const statement = statementOf(text);
  const terms = [...new Set([...statement.abandoned.flat(), ...statement.terms])].slice(0, MOST_TERMS);
  return stores.flatMap((store) =>
    memoriesAt(store, notesSharing(store, terms)).flatMap((memory) => {
      const relation = relationOf(statementIn(memory), statement);
      return relation ? [{ store, memory, relation }] : [];
    }),
  );
}
