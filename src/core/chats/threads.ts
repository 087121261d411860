// The part of a conversation that is about one subject.
import type { StoredMemory } from '../memory/memory.js';
import { termsOf } from '../search/terms.js';
import { type Held, selectMemories } from '../store/memories.js';
import type { Store } from '../store/store.js';
import type { Turn } from './conclusion.js';

/** How many turns on either side of a match are read. */
const REACH = 60;
/** How much closeness is kept from one turn to the next when nothing shows that the subject goes on. */
const [DRIFT, DRIFT_BACK] = [0.88, 0.8];
const SCANNED_CHARACTERS = 1500;

export type ThreadTurn = StoredMemory & Turn;

export const turnsOf = (store: Store, session: string): StoredMemory[] =>
  selectMemories(store, `WHERE m.session = ? AND +m.kind = 'turn' ORDER BY m.seq`, session);

/** How much of the subject's vocabulary each turn shares, by how rare each term is within the conversation. */
function likenesses(turns: readonly StoredMemory[], subject: string): number[] {
  const said = turns.map(({ text }) => new Set(termsOf(text.slice(0, SCANNED_CHARACTERS))));
  const terms = [...new Set(termsOf(subject))].map((term) => ({
    term,
    rarity: Math.log(1 + turns.length / (said.filter((set) => set.has(term)).length || Infinity)),
  }));
  const typical = Math.log(1 + turns.length / 2);
  return said.map((set) => {
    const shared = terms.reduce((sum, { term, rarity }) => sum + (set.has(term) ? rarity : 0), 0);
    return Math.min(1, shared / typical / Math.max(3, Math.sqrt(set.size)));
  });
}

/**
 * The turns around one that matched. People return to a subject after talking about other things, so closeness
 * fades with distance and is renewed by every turn that uses the subject's words.
 */
export function threadAround({ store, memory: match }: Held, query: string): ThreadTurn[] {
  const all = turnsOf(store, match.session ?? '');
  const place = all.findIndex(({ id }) => id === match.id);
  const turns = all.slice(Math.max(0, place - REACH), place + REACH);
  const closeness = likenesses(turns, `${query}\n${match.text.slice(0, SCANNED_CHARACTERS)}`);
  for (const [at, { id }] of turns.entries())
    closeness[at] = id === match.id ? 1 : Math.max(closeness[at]!, DRIFT * (closeness[at - 1] ?? 0));
  for (let at = turns.length - 2; at >= 0; at--)
    closeness[at] = Math.max(closeness[at]!, DRIFT_BACK * closeness[at + 1]!);
  return turns.map((turn, at) => ({ ...turn, speaker: turn.speaker ?? 'user', closeness: closeness[at]! }));
}
