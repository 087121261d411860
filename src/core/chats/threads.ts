// The part of a conversation that is about one subject.
import type { StoredMemory } from '../memory/memory.js';
import { passagesOf } from '../search/passages.js';
import { termsOf } from '../search/terms.js';
import { nearestPassages } from '../search/vectors.js';
import { type Held, selectMemories } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { asks, type Turn } from './conclusion.js';
import { passageCount, turnsBeside } from './stretch.js';

/** How many turns on either side of a match are read. */
const REACH = 60;
/**
 * How much closeness is kept from one turn to the next when nothing shows that the subject goes on. Words miss more
 * turns on a subject than vectors do, so less is lost without vectors.
 */
const DRIFT = { inMeaning: { on: 0.6, back: 0.5 }, inWords: { on: 0.88, back: 0.8 } };
/** How much is kept between a turn and its answer. */
const ANSWER_DRIFT = 0.9;
/** The cosines with the subject at which closeness is 0 and 1. */
const [FAR, NEAR] = [0.1, 0.45];
/** Long replies share an assistant's habits of speech, so they are measured from the usual one, up to this cosine. */
const MOST_USUAL = 0.3;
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

function byWords(turns: readonly StoredMemory[], subject: string): ThreadTurn[] {
  const closeness = likenesses(turns, subject);
  return turns.map((turn, at) => ({ ...turn, speaker: turn.speaker ?? 'user', closeness: closeness[at]! }));
}

/** Undefined unless every turn has a vector. */
function byMeaning(store: Store, turns: readonly StoredMemory[], subject: Float32Array): ThreadTurn[] | undefined {
  const seqs = turns.map(({ seq }) => seq);
  const nearest = nearestPassages(store, seqs, subject);
  if (nearest.size < turns.length) return undefined;
  const isLong = ({ speaker, text }: StoredMemory): boolean => speaker === 'assistant' && passageCount(text) > 1;
  const ofLong = turns.filter(isLong).map(({ seq }) => nearest.get(seq)!.cosine);
  const usual = Math.min(MOST_USUAL, Math.max(FAR, ofLong.sort((a, b) => a - b)[ofLong.length >> 1] ?? 0));
  return turns.map((turn) => {
    const { cosine, passage } = nearest.get(turn.seq)!;
    const closeness = (cosine - (isLong(turn) ? usual : FAR)) / (NEAR - FAR);
    const gist = passagesOf(turn.text)[passage];
    return { ...turn, speaker: turn.speaker ?? 'user', closeness: Math.max(0, Math.min(1, closeness)), gist };
  });
}

function spreadCloseness(turns: readonly Turn[], { on, back }: { on: number; back: number }): void {
  const steps = turns.slice(1).map((later, at) => {
    const earlier = turns[at]!;
    return { earlier, later, least: later.speaker === 'assistant' || asks(earlier) ? ANSWER_DRIFT : 0 };
  });
  for (const { earlier, later, least } of steps)
    later.closeness = Math.max(later.closeness, Math.max(on, least) * earlier.closeness);
  for (const { earlier, later, least } of steps.toReversed())
    earlier.closeness = Math.max(earlier.closeness, Math.max(back, least) * later.closeness);
}

/**
 * The turns around one that matched. People return to a subject after talking about other things, so closeness
 * fades with distance and is renewed by every turn that is near the subject's vector, or else uses its words.
 */
export function threadAround(held: Held, query: string, subject?: Float32Array): ThreadTurn[] {
  const { store, memory: match } = held;
  const { before, after } = turnsBeside(held, REACH);
  const around = [...before, ...after];
  const inMeaning = subject && byMeaning(store, around, subject);
  const turns = inMeaning ?? byWords(around, `${query}\n${match.text.slice(0, SCANNED_CHARACTERS)}`);
  for (const turn of turns) if (turn.id === match.id) turn.closeness = 1;
  spreadCloseness(turns, inMeaning ? DRIFT.inMeaning : DRIFT.inWords);
  return turns;
}
