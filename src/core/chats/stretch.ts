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
/** A stretch with more terms than this holds some of any query by chance. */
const USUAL_TERMS = 120;

export class Stretch {
  readonly #turns: Turn[];
  readonly #terms: string[][];
  /** Empty unless every turn has a vector. */
  readonly #passages: (Nearest & { length: number })[];

  constructor(
    { store, memory }: Held,
    private readonly query: Float32Array | undefined,
  ) {
    const side = (sign: string, order: string): Held['memory'][] =>
      selectMemories(
        store,
        `WHERE m.session = ? AND +m.kind = 'turn' AND m.seq ${sign} ? ORDER BY m.seq ${order} LIMIT ${STRETCH_TURNS}`,
        ...[memory.session, memory.seq],
      );
    const after = side('>=', 'ASC');
    const before = side('<', 'DESC').slice(0, Math.max(STRETCH_TURNS / 3, STRETCH_TURNS - after.length));
    const turns = [...before.reverse(), ...after].slice(0, STRETCH_TURNS);
    const nearest =
      query &&
      nearestPassages(
        store,
        turns.map(({ seq }) => seq),
        query,
      );
    this.#turns = turns.map(({ speaker = '', text }) => ({
      speaker,
      text: text.slice(0, SCANNED_CHARACTERS),
      closeness: 1,
    }));
    this.#terms = this.#turns.map(({ text }) => termsOf(text));
    this.#passages =
      nearest?.size === turns.length
        ? turns.map(({ seq, text }) => ({ ...nearest.get(seq)!, length: text.length }))
        : [];
  }

  get settlesSomething(): boolean {
    return settlesSomething(this.#turns);
  }

  /** Of the query and the mean of the turns. */
  get cosine(): number | undefined {
    if (!this.query || this.#passages.length === 0) return undefined;
    const sum = new Float32Array(this.query.length);
    for (const { vector, norm, length } of this.#passages) {
      const weight = Math.min(length, FULL_TURN_CHARACTERS) / norm;
      for (let at = 0; at < sum.length; at++) sum[at]! += weight * vector[at]!;
    }
    return dot(unitVector(sum), this.query);
  }

  /** The share of the query's terms that the turns hold, by rarity. */
  coverage(rarities: Found['rarities']): number {
    const said = new Set(this.#terms.flat());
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
      stretch.#terms.flatMap((terms) => terms.slice(1).map((term, at) => `${terms[at]} ${term}`));
    const [own, others] = [new Set(phrases(this)), new Set(phrases(other))];
    const shared = [...own].filter((phrase) => others.has(phrase)).length;
    // Long stretches share some by chance.
    return shared * Math.min(1, USUAL_TERMS / Math.sqrt(own.size * others.size));
  }

  /** The cosine of the two turns, one from each stretch, that are most alike. */
  closestTo(other: Stretch): number | undefined {
    const telling = (stretch: Stretch): Nearest[] =>
      stretch.#passages.filter(({ length }) => length > TELLING_CHARACTERS);
    const cosines = telling(this).flatMap((a) => telling(other).map((b) => dot(a.vector, b.vector) / a.norm / b.norm));
    return cosines.length > 0 ? Math.max(...cosines) : undefined;
  }
}
