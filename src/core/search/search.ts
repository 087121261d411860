import type { Store } from '../store/store.js';
import { numbersOf } from './blocks.js';
import { Candidates, type Circumstances } from './candidates.js';
import { catalogOf } from './catalog.js';
import type { Dates } from './dates.js';
import { filterCondition, type Filters } from './filters.js';
import type { Hit } from './hit.js';
import { parseQuery } from './query.js';
import { spreadThroughGraph } from './spread.js';
import { followReplacements, markReversals, promoteLatestStatement } from './succession.js';
import { spaceOf } from './vector-space.js';

export interface Search extends Circumstances {
  text: string;
  dates: Dates;
  /** The query's vector in the space of each store that has vectors of its embedder. */
  vectors: ReadonlyMap<Store, Float32Array>;
  filters: Filters;
  /** A conversation whose turns are left out. */
  excludeSession?: string;
}

function allowedRows(store: Store, size: number, { filters, excludeSession }: Search): Uint8Array {
  const rowsWhere = (sql: string, ...values: unknown[]): number[] =>
    numbersOf(store, 'seq', `memories m WHERE ${sql}`, ...values);
  const { session = '', ...chosen } = filters;
  const allowed = new Uint8Array(size);
  if (Object.values(chosen).some((filter) => filter?.length)) {
    const { sql, values } = filterCondition(filters);
    for (const seq of rowsWhere(sql, ...values)) allowed[seq] = 1;
  } else {
    allowed.fill(1);
    for (const seq of rowsWhere(`scope = 'session' AND session <> ?`, session)) allowed[seq] = 0;
  }
  if (excludeSession) for (const seq of rowsWhere(`session = ? AND +kind = 'turn'`, excludeSession)) allowed[seq] = 0;
  return allowed;
}

/** Another process may have changed the embedder since the query was embedded, and sketches are read by their size. */
function vectorFor(store: Store, { vectors }: Search): Float32Array | undefined {
  const vector = vectors.get(store);
  return vector && vector.length === spaceOf(store)?.centre.length ? vector : undefined;
}

/** Runs reads on one snapshot of each store, so that they agree whatever other processes write meanwhile. */
function inSnapshot<T>([store, ...others]: readonly Store[], read: () => T): T {
  if (!store) return read();
  store.connection.exec('SAVEPOINT search');
  try {
    return inSnapshot(others, read);
  } finally {
    store.connection.exec('RELEASE search');
  }
}

export interface Found {
  /** Best first. Near-copies, superseded memories and poor matches are all still there. */
  hits: Hit[];
  /** Of each of the query's terms. */
  rarities: ReadonlyMap<string, number>;
  /** How many notes the stores hold. */
  notes: number;
  /** The query has no subject and asks nothing, so the hits share only a time or a speaker with it. */
  aimless: boolean;
}

/** Ranks about `depth` memories of the stores as one list. */
export function search(stores: readonly Store[], request: Search, depth: number): Found {
  return inSnapshot(stores, () => {
    const sources = stores.map((store) => {
      const catalog = catalogOf(store);
      return { store, catalog, vector: vectorFor(store, request), allowed: allowedRows(store, catalog.size, request) };
    });
    const isSpeaker = (code: number): boolean => sources.some(({ catalog }) => catalog.speakers.has(code));
    const candidates = new Candidates(sources, parseQuery(request.text, request.dates, isSpeaker), request);
    candidates.readBest(depth);
    spreadThroughGraph(candidates);
    followReplacements(candidates, candidates.hits);
    if (request.weights.succession) {
      promoteLatestStatement(candidates);
      markReversals(candidates);
    }
    const hits = candidates.hits.filter(({ memory, superseded }) => !(superseded && memory.kind === 'file'));
    const notes = sources.reduce((sum, { catalog }) => sum + catalog.notes, 0);
    return { hits, rarities: candidates.rarities, notes, aimless: candidates.query.aimless };
  });
}
