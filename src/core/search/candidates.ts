import type { StoredMemory } from '../memory/memory.js';
import { type Held, memoriesAt } from '../store/memories.js';
import { DAY } from '../time.js';
import type { Store } from '../store/store.js';
import { evidenceOf } from './gate.js';
import { hashedCosine, hashedVector, type HashedVector } from './hashed-vector.js';
import { bestFirst, type Hit, isNote } from './hit.js';
import { searchKeywords } from './keywords.js';
import { contentOf } from './postings.js';
import type { Query } from './query.js';
import { Scorer, type Source } from './scorer.js';
import { type Nearest, nearestPassages } from './vectors.js';
import type { Weights } from './weights.js';

const HASHED_CHARACTERS = 2000;

export interface Circumstances {
  now: number;
  halfLifeDays: number;
  /** The id of the active task. */
  task?: string;
  weights: Weights;
}

/** The memories that one search has read and scored in full. */
export class Candidates {
  readonly stores: Store[];
  /** Of each of the query's terms. */
  readonly rarities: ReadonlyMap<string, number>;
  readonly #scorers: Map<Store, Scorer>;
  readonly #hits: Map<Store, Map<number, Hit>>;
  readonly #hashed: HashedVector;

  constructor(
    sources: readonly Source[],
    readonly query: Query,
    readonly circumstances: Circumstances,
  ) {
    const keywords = searchKeywords(sources, query.terms, circumstances.weights);
    const scorerOf = (source: Source, at: number): Scorer =>
      new Scorer(source, keywords.matches[at]!, keywords, query, circumstances.weights);
    this.stores = sources.map(({ store }) => store);
    this.rarities = keywords.rarities;
    this.#scorers = new Map(sources.map((source, at) => [source.store, scorerOf(source, at)]));
    this.#hits = new Map(this.stores.map((store) => [store, new Map<number, Hit>()]));
    this.#hashed = hashedVector(query.text.slice(0, HASHED_CHARACTERS));
  }

  /** All that have been read so far, best first. */
  get hits(): Hit[] {
    return [...this.#hits.values()].flatMap((hits) => [...hits.values()]).sort(bestFirst);
  }

  /** Reads the memories that the indexes rate best. */
  readBest(count: number): void {
    const rows = [...this.#scorers].flatMap(([store, scorer]) =>
      scorer.shortlist(count).map((row) => ({ store, ...row })),
    );
    this.read(rows.sort((a, b) => b.score - a.score).slice(0, count));
  }

  read(rows: readonly { store: Store; seq: number }[]): void {
    for (const [store, scorer] of this.#scorers) {
      const hits = this.#hits.get(store)!;
      const seqs = rows
        .filter((row) => row.store === store && scorer.allowed[row.seq] && !hits.has(row.seq))
        .map(({ seq }) => seq);
      if (seqs.length === 0) continue;
      const nearest = scorer.vector && nearestPassages(store, seqs, scorer.vector);
      for (const memory of memoriesAt(store, seqs))
        hits.set(memory.seq, this.#score(scorer, memory, nearest?.get(memory.seq)));
    }
  }

  find(store: Store, seq: number): Hit | undefined {
    return this.#hits.get(store)?.get(seq);
  }

  /** Undefined if the filters keep it out. */
  admit({ store, memory }: Held): Hit | undefined {
    this.read([{ store, seq: memory.seq }]);
    return this.find(store, memory.seq);
  }

  #score(scorer: Scorer, memory: StoredMemory, nearest: Nearest | undefined): Hit {
    const { now, halfLifeDays, task, weights } = this.circumstances;
    const { seq } = memory;
    const hashed = hashedVector(contentOf(memory).slice(0, HASHED_CHARACTERS));
    const spelling = hashedCosine(this.#hashed, hashed);
    const isRecord = memory.status === 'record';
    const age = isRecord ? 0 : Math.max(0, now - Date.parse(memory.time)) / DAY;
    const signals = Object.assign(scorer.signals(seq, nearest?.cosine ?? scorer.cosine(seq)), {
      spelling: weights.spelling * spelling,
      graph: 0,
      task: task && (memory.task === task || memory.id === task) ? weights.task : 0,
      recency: weights.recency * 0.5 ** (age / halfLifeDays),
      standing: (isNote(memory) ? weights.note : 0) + (isRecord ? weights.record : 0),
    });
    const [bySpeaker, atDate] = [scorer.bySpeaker(seq), scorer.atDate(seq)];
    const coverage = Math.max(scorer.coverage(seq), this.query.open ? Math.max(bySpeaker, atDate) : 0);
    const evidence = evidenceOf({ cosine: nearest?.cosine, spelling, coverage, bySpeaker, atDate });
    const score = Object.values(signals).reduce((total, part) => total + part);
    return {
      store: scorer.store,
      memory,
      score,
      signals,
      evidence,
      coverage,
      specificity: scorer.specificity(seq),
      nearest,
      hashed,
      copies: [],
      superseded: memory.status === 'superseded',
    };
  }
}
