// The turns around one, judged together. One turn may resemble a report of symptoms by chance, but several turns
// close to each other do so only when they are about its subject.
import { unitVector } from '../embedding/unit-vector.js';
import type { Found } from '../search/search.js';
import { termsOf } from '../search/terms.js';
import { dot } from '../search/vector-space.js';
import { type Nearest, nearestPassages } from '../search/vectors.js';
import { type Held, selectMemories } from '../store/memories.js';
import { asks, settlesSomething, type Turn } from './conclusion.js';

export const STRETCH_TURNS = 12;
const BEST_TURNS = 3;
/** How strongly the turns near a query outweigh the others in a stretch's vector. */
const FOCUS = 3;
/** The cosine with the subject that a turn on it has. */
const ON_SUBJECT = 0.33;
const PASSAGE_CHARACTERS = 320;
const SCANNED_CHARACTERS = 1000;
/** A turn counts by its length, up to this: "Done." says little. */
const FULL_TURN_CHARACTERS = 200;
/** Shorter turns, such as "Done, with tests.", are alike in every conversation. */
const TELLING_CHARACTERS = 40;
/** A stretch with more terms than this holds some of any text by chance. */
const USUAL_TERMS = 120;

/** So many turns of a conversation on each side of one, which is the first of `after`. */
export function turnsBeside({ store, memory }: Held, count: number): Record<'before' | 'after', Held['memory'][]> {
  const side = (sign: string, order: string): Held['memory'][] =>
    selectMemories(
      store,
      `WHERE m.session = ? AND +m.kind = 'turn' AND m.seq ${sign} ? ORDER BY m.seq ${order} LIMIT ${count}`,
      ...[memory.session, memory.seq],
    );
  return { before: side('<', 'DESC').reverse(), after: side('>=', 'ASC') };
}

function turnsAround(turn: Held): Held['memory'][] {
  const { before, after } = turnsBeside(turn, STRETCH_TURNS);
  const lead = before.slice(-Math.max(STRETCH_TURNS / 3, STRETCH_TURNS - after.length));
  return [...lead, ...after].slice(0, STRETCH_TURNS);
}

/** About how many passages a text has, without the work of cutting it. */
export const passageCount = (text: string): number => Math.ceil(text.length / PASSAGE_CHARACTERS);

/** The mean of the few highest cosines. The others do not count, since people put other talk in between. */
export const meanOfBest = (cosines: number[]): number =>
  cosines
    .toSorted((a, b) => b - a)
    .slice(0, BEST_TURNS)
    .reduce((sum, cosine) => sum + cosine, 0) / BEST_TURNS;

/** A turn's text, and its passage that is nearest to a query. */
type NearTurn = Nearest & { text: string };

const cosineOf = ({ vector, norm }: NearTurn, other: Float32Array): number => dot(vector, other) / norm;

/** Long replies count for less: they are mostly reports of work, which are alike whatever the subject. */
function focusedMean(turns: readonly NearTurn[], dimensions: number): Float32Array {
  const sum = new Float32Array(dimensions);
  for (const { vector, norm, cosine, text } of turns) {
    const weight = (Math.exp(FOCUS * cosine) * Math.min(text.length, FULL_TURN_CHARACTERS)) / passageCount(text) / norm;
    for (let at = 0; at < dimensions; at++) sum[at]! += weight * vector[at]!;
  }
  return unitVector(sum);
}

export interface Meaning {
  /** How near the best turns are to the query. */
  nearness: number;
  /** What the turns say on the query's subject. */
  vector: Float32Array;
  /** Halfway between that and the query. */
  subject: Float32Array;
  /** The turns that show what the subject is. */
  telling: NearTurn[];
}

function meaningOf(turns: readonly NearTurn[], query: Float32Array): Meaning {
  const nearness = meanOfBest(turns.map(({ cosine }) => cosine));
  const vector = focusedMean(turns, query.length);
  const telling = turns.filter(
    (turn) =>
      turn.text.length > TELLING_CHARACTERS &&
      (passageCount(turn.text) === 1 || turn.cosine >= nearness) &&
      cosineOf(turn, vector) > ON_SUBJECT,
  );
  return { nearness, vector, subject: unitVector(vector.map((value, at) => value + query[at]!)), telling };
}

export class Stretch {
  readonly turns: Turn[];
  /** Undefined unless every turn has a vector. */
  readonly meaning: Meaning | undefined;
  #phrases: Set<string> | undefined;

  constructor(turn: Held, query: Float32Array | undefined) {
    const turns = turnsAround(turn);
    this.turns = turns.map(({ speaker = '', text }) => ({
      speaker,
      text: text.slice(0, SCANNED_CHARACTERS),
      closeness: 1,
    }));
    const seqs = turns.map(({ seq }) => seq);
    const nearest = query && nearestPassages(turn.store, seqs, query);
    if (!query || nearest?.size !== turns.length) return;
    const near = turns.map(({ seq, text }) => ({ ...nearest.get(seq)!, text }));
    const { subject } = (this.meaning = meaningOf(near, query));
    const isOnSubject = near.map((each) => cosineOf(each, subject) > ON_SUBJECT);
    for (const [at, each] of this.turns.entries())
      each.closeness = Number(isOnSubject[at]! || (at > 0 && isOnSubject[at - 1]! && asks(near[at - 1]!)));
  }

  /**
   * Pairs of adjacent terms, such as "page size", from turns on the subject or with a number that an amendment may
   * quote. Those of long replies are mostly an assistant's habits of speech.
   */
  get phrases(): Set<string> {
    return (this.#phrases ??= new Set(
      this.turns
        .filter(({ speaker, text }) => speaker === 'user' || passageCount(text) === 1)
        .filter(({ closeness, text }) => closeness > 0 || /\d/.test(text))
        .map(({ text }) => termsOf(text))
        .flatMap((terms) => terms.slice(1).map((term, at) => `${terms[at]} ${term}`)),
    ));
  }

  /** Whether it settles something on the subject. */
  get settlesSomething(): boolean {
    return settlesSomething(this.turns);
  }

  /** The share of a query's terms that the turns hold, by rarity. */
  coverage(rarities: Found['rarities']): number {
    const said = new Set(this.turns.flatMap(({ text }) => termsOf(text)));
    let [held, all] = [0, 0];
    for (const [term, rarity] of rarities) {
      all += rarity;
      if (said.has(term)) held += rarity;
    }
    return (held / (all || 1)) * Math.min(1, (USUAL_TERMS / said.size) ** 0.25);
  }

  phrasesSharedWith({ phrases: others }: Stretch): number {
    const own = this.phrases;
    const shared = [...own].filter((phrase) => others.has(phrase)).length;
    return shared * Math.min(1, USUAL_TERMS / Math.sqrt(own.size * others.size));
  }
}

/** The cosine of two stretches, plus that of the two turns, one from each, that are most alike. */
export function likenessOf(one: Meaning, other: Meaning): number {
  const pairs = one.telling.flatMap((a) => other.telling.map((b) => dot(a.vector, b.vector) / a.norm / b.norm));
  return dot(one.vector, other.vector) + Math.max(0, ...pairs);
}
