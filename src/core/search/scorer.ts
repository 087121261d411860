import type { Store } from '../store/store.js';
import type { Catalog } from './catalog.js';
import { closeness } from './dates.js';
import type { Indexed, KeywordSearch, Matches } from './keywords.js';
import type { Query } from './query.js';
import { estimateCosines } from './vectors.js';
import type { Signals, Weights } from './weights.js';

/** The cosine that a best keyword match usually has. */
const USUAL_COSINE = 0.55;

export interface Source extends Indexed {
  /** The query's vector, if this store's vectors are of the same embedder. */
  vector: Float32Array | undefined;
  /** By row number, 1 where the filters let a memory through. */
  allowed: Uint8Array;
}

/** Scores one store's memories from its indexes alone, without reading them. */
export class Scorer {
  readonly store: Store;
  readonly vector: Float32Array | undefined;
  readonly allowed: Uint8Array;
  readonly #catalog: Catalog;
  readonly #cosines: Float32Array | undefined;
  readonly #conversationCosines: number[];

  constructor(
    { store, catalog, vector, allowed }: Source,
    private readonly matches: Matches,
    private readonly keywords: KeywordSearch,
    private readonly query: Query,
    private readonly weights: Weights,
  ) {
    [this.store, this.vector, this.allowed, this.#catalog] = [store, vector, allowed, catalog];
    const cosines = (this.#cosines = vector && estimateCosines(store, vector, catalog.size));
    this.#conversationCosines = cosines
      ? catalog.conversations.map((turns) => turns.reduce((best, seq) => Math.max(best, cosines[seq]!), 0))
      : [];
  }

  /** The row numbers of the best memories, by estimated cosines. */
  shortlist(length: number): { seq: number; score: number }[] {
    const { weighed, nearby } = this.matches;
    const { conversationOf, has } = this.#catalog;
    const [cosines, { weights, allowed }, scale] = [this.#cosines, this, 1 / this.keywords.bestText];
    const narrowed = this.query.periods.length > 0 || this.query.speakers.size > 0;
    const best: { seq: number; score: number }[] = [];
    const trim = (): number => best.sort((a, b) => b.score - a.score).splice(length)[0]?.score ?? 0;
    // Newest first, so that a tie goes to the newer.
    for (let seq = weighed.length - 1, least = 0; seq > 0; seq--) {
      let score = weighed[seq]! * scale;
      if (cosines) score += weights.meaning * (cosines[seq] || this.cosine(seq));
      if (conversationOf[seq] && (score > 0 || nearby[seq])) score += this.#conversation(seq);
      if (narrowed) score += weights.speaker * this.bySpeaker(seq) + weights.date * this.atDate(seq);
      if (score > least && allowed[seq] && has(seq) && best.push({ seq, score }) === 2 * length) least = trim();
    }
    trim();
    return best;
  }

  signals(seq: number, cosine: number): Pick<Signals, 'keywords' | 'meaning' | 'conversation' | 'speaker' | 'date'> {
    return {
      keywords: this.matches.weighed[seq]! / this.keywords.bestText,
      meaning: this.weights.meaning * cosine,
      conversation: this.#conversation(seq),
      speaker: this.weights.speaker * this.bySpeaker(seq),
      date: this.weights.date * this.atDate(seq),
    };
  }

  /** An estimate. A memory that still waits for its vector is given the cosine that its keywords suggest. */
  cosine(seq: number): number {
    if (!this.#cosines) return 0;
    return this.#cosines[seq] || USUAL_COSINE * this.#textShare(seq);
  }

  /** The share of the query that a memory holds, by rarity. For a turn, its neighbours count too. */
  coverage(seq: number): number {
    const { terms, nearby } = this.matches;
    const own = terms[seq]!;
    return Math.min(1, Math.max(own, (own + (nearby[seq] ?? 0)) / 2) / (this.keywords.fullMatch || 1));
  }

  specificity(seq: number): number {
    // BM25 is the lower for a long text, which holds many terms by chance.
    return Math.min(this.matches.terms[seq]!, this.matches.text[seq]!) / this.keywords.rarest;
  }

  bySpeaker(seq: number): number {
    return this.query.speakers.has(this.#catalog.speaker(seq)) ? 1 : 0;
  }

  atDate(seq: number): number {
    return closeness(this.query.periods, this.#catalog.time(seq));
  }

  #textShare(seq: number): number {
    return this.matches.text[seq]! / this.keywords.bestText;
  }

  #conversation(seq: number): number {
    const number = this.#catalog.conversationOf[seq]!;
    if (number === 0) return 0;
    const { matches, weights, keywords } = this;
    const text = matches.conversations[number]! / keywords.bestConversation;
    const cosine = this.#conversationCosines[number - 1] ?? 0;
    const lift =
      weights.conversationText * (text - this.#textShare(seq)) +
      (weights.neighbourTerms * (matches.nearby[seq]! - matches.terms[seq]!)) / keywords.bestText +
      weights.conversationMeaning * Math.max(0, cosine - this.cosine(seq));
    const place = this.#catalog.placeOf[seq]!;
    if (place === 0) return lift + weights.opening * Math.min(1, text + cosine);
    const previous = this.#catalog.conversations[number - 1]![place - 1]!;
    const answers = this.#catalog.asks(previous) && this.#catalog.speaker(previous) !== this.#catalog.speaker(seq);
    return answers ? lift + weights.question * (this.#textShare(previous) + 2 * this.cosine(previous)) : lift;
  }
}
