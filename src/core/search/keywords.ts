import { type Held, memoriesAt } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { filterCondition, type Filters } from './filters.js';
import { termsOf } from './terms.js';

export interface Hit extends Held {
  score: number;
}

export function searchKeywords(store: Store, query: string, filters: Filters, limit: number): Hit[] {
  const match = [...new Set(termsOf(query))].map((term) => `"${term}"`).join(' OR ');
  if (!match) return [];
  const { sql, values } = filterCondition(filters);
  const rows = store.all<{ seq: number; score: number }>(
    `SELECT m.seq, -bm25(keywords, 1, 1, 0.5) AS score FROM keywords JOIN memories m ON m.seq = keywords.rowid
     WHERE keywords MATCH ? AND ${sql} ORDER BY score DESC LIMIT ?`,
    ...[match, ...values, limit],
  );
  const scores = new Map(rows.map(({ seq, score }) => [seq, score]));
  return memoriesAt(store, [...scores.keys()]).map((memory) => ({ store, memory, score: scores.get(memory.seq)! }));
}
