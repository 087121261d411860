// The turns around one, judged as a whole. A report of symptoms resembles no single turn much, but it does resemble
// the turns about its subject taken together.
import { unitVector } from '../embedding/unit-vector.js';
import type { Found } from '../search/search.js';
import { termsOf } from '../search/terms.js';
import { dot } from '../search/vector-space.js';
import { type Nearest, nearestPassages } from '../search/vectors.js';
import { type Held, selectMemories } from '../store/memories.js';
import { settlesSomething, type Turn } from './conclusion.js';

export const STRETCH_TURNS = 12;
const SCANNED_CHARACTERS = 1000;
/** A turn counts by its length, up to this: "Done." says little, and an essay is still one turn. */
const FULL_TURN_CHARACTERS = 200;
/** Shorter turns, such as "Done, with tests.", are alike in every conversation. */
const TELLING_CHARACTERS = 40;
/** A stretch with more terms than this holds some of any text by chance. */
const USUAL_TERMS = 120;

function turnsAround({ store, memory }: Held): Held['memory'][] {
  const side = (sign: string, order: string): Held['memory'][] =>
    selectMemories(
      store,
      `WHERE m.session = ? AND +m.kind = 'turn' AND m.seq ${sign} ? ORDER BY m.seq ${order} LIMIT ${STRETCH_TURNS}`,
      ...[memory.session, memory.seq],
    );
  const after = side('>=', 'ASC');
  const before = side('<', 'DESC').slice(0, Math.max(STRETCH_TURNS / 3, STRETCH_TURNS - after.length));
  return [...before.reverse(), ...after].slice(0, STRETCH_TURNS);
}

function meanOf(passages: readonly (Nearest & { length: number })[], dimensions: number): Float32Array {
  const sum = new Float32Array(dimensions);
  for (const { vector, norm, length } of passages) {
    const weight = Math.min(length, FULL_TURN_CHARACTERS) / norm;
    for (let at = 0; at < dimensions; at++) sum[at]! += weight * vector[at]!;
  }
  return unitVector(sum);
}

export class Stretch {
  readonly turns: Turn[];
  /** The mean of its turns' vectors. Undefined unless every turn has one. */
  readonly vector: Float32Array | undefined;
  readonly #telling: Nearest[] = [];
  #terms: string[][] | undefined;

  /** Of a long turn, the passage nearest to `query` counts. */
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
    const passages = turns.map(({ seq, text }) => ({ ...nearest.get(seq)!, length: text.length }));
    this.vector = meanOf(passages, query.length);
    this.#telling = passages.filter(({ length }) => length > TELLING_CHARACTERS);
  }

  get terms(): string[][] {
    return (this.#terms ??= this.turns.map(({ text }) => termsOf(text)));
  }

  get settlesSomething(): boolean {
    return settlesSomething(this.turns);
  }

  /** The share of a query's terms that the turns hold, by rarity. */
  coverage(rarities: Found['rarities']): number {
    const said = new Set(this.terms.flat());
    let [held, all] = [0, 0];
    for (const [term, rarity] of rarities) {
      all += rarity;
      if (said.has(term)) held += rarity;
    }
    return (held / (all || 1)) * Math.min(1, (USUAL_TERMS / said.size) ** 0.25);
  }

  /** How many pairs of adjacent terms, such as "page size", both stretches use. */
  phrasesSharedWith(other: Stretch): number {
    const phrases = (stretch: Stretch): string[] =>
      stretch.terms.flatMap((terms) => terms.slice(1).map((term, at) => `${terms[at]} ${term}`));
    const [own, others] = [new Set(phrases(this)), new Set(phrases(other))];
    const shared = [...own].filter((phrase) => others.has(phrase)).length;
    return shared * Math.min(1, USUAL_TERMS / Math.sqrt(own.size * others.size));
  }

  /** The cosine of the two turns, one from each stretch, that are most alike. */
  closestTo(other: Stretch): number {
    return Math.max(
      0,
      ...this.#telling.flatMap((a) => other.#telling.map((b) => dot(a.vector, b.vector) / a.norm / b.norm)),
    );
  }
}
