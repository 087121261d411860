// The one way from a query to ranked memories, which recall and the gate share.
import { checkSize, LIMITS } from '../../core/limits.js';

import { datesIn } from '../../core/search/dates.js';
import type { Filters } from '../../core/search/filters.js';
import { addSignal, type Hit } from '../../core/search/hit.js';
import { type Found, search } from '../../core/search/search.js';
import { WEIGHTS, type Weights } from '../../core/search/weights.js';
import type { Store } from '../../core/store/store.js';
import { catchUp } from '../git/catch-up.js';
import type { Result } from '../results.js';
import { assess } from '../standing/assess.js';
import { activeTaskId } from '../tasks/active.js';
import type { Workspace } from '../workspace/workspace.js';
import { queryVectors } from './query-vectors.js';

export interface Question {
  query: string;
  /** Milliseconds since the epoch. Ages and "last week" count from it. */
  now?: number;
  filters?: Filters;
  /** A conversation whose turns are left out. */
  excludeSession?: string;
  /** For measuring what each signal is worth. */
  weights?: Weights;
}

interface Retrieval {
  /** Ranks about so many memories. */
  find: (depth: number) => Found;
  /** The query's vector, for each store that has vectors of its embedder. */
  vectors: ReadonlyMap<Store, Float32Array>;
  /** Why the search was less than it could be. */
  notices: string[];
}

export async function retrieve(workspace: Workspace, question: Question): Promise<Retrieval> {
  const { query: text, now = Date.now(), weights = WEIGHTS, excludeSession } = question;
  checkSize('The query', text, LIMITS.queryBytes);
  await catchUp(workspace);
  const stores = await workspace.stores();
  const { vectors, notices } = await queryVectors(workspace, stores, text);
  const request = {
    ...{ text, now, weights, vectors, excludeSession },
    dates: await datesIn(text, now),
    filters: { session: workspace.caller.session, ...question.filters },
    halfLifeDays: workspace.settings.halfLifeDays,
    task: await activeTaskId(workspace),
  };
  return { find: (depth) => search(stores, request, depth), vectors, notices };
}

/** A hit with its standing. */
export interface Ranked extends Hit {
  result: Result;
  volunteer: boolean;
}

/** Gives hits their standing, and orders them again by it. */
export async function withStanding(workspace: Workspace, hits: readonly Hit[], now?: number): Promise<Ranked[]> {
  const assessed = await assess(workspace, hits, now);
  const ranked = hits.map((hit, at) => {
    const { result, weight, volunteer } = assessed[at]!;
    const superseded = result.status === 'superseded';
    // The superseded go last whatever their score, so it can stay as it is.
    if (!superseded) addSignal(hit, 'standing', hit.score * (weight - 1));
    return { ...hit, result, volunteer, superseded, possiblyReplacedBy: result.possiblyReplacedBy };
  });
  // Votes that a statement gathered in its day do not lift it back over the one that overtook it.
  for (const [at, hit] of ranked.entries()) {
    const later = ranked.slice(0, at).find(({ memory }) => memory.id === hit.possiblyReplacedBy);
    if (later && later.score < hit.score) addSignal(hit, 'standing', later.score - hit.score);
  }
  return ranked.sort((a, b) => Number(a.superseded) - Number(b.superseded) || b.score - a.score);
}
