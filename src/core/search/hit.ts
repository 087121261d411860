import type { Memory } from '../memory/memory.js';
import type { Held } from '../store/memories.js';
import type { HashedVector } from './hashed-vector.js';
import type { Nearest } from './vectors.js';
import type { Signals } from './weights.js';

/** A memory that a search found. */
export interface Hit extends Held {
  /** The sum of its signals. It orders the hits of one search and means nothing across searches. */
  score: number;
  signals: Signals;
  /** How sure it is that the memory is about what was asked, on one scale for all searches: see gate.ts. */
  evidence: number;
  /** The share of the query's terms that it holds, by rarity. */
  coverage: number;
  /** Under 1, the terms that it shares with the query are so common that some memory was bound to hold them all. */
  specificity: number;
  nearest?: Nearest;
  hashed: HashedVector;
  /** Near-copies that it stands for. */
  copies: Hit[];
  /** It was saved as superseded, or another memory replaces it. */
  superseded: boolean;
  /** A later memory that seems to say something else about the same subject. */
  possiblyReplacedBy?: string;
  /** What linked it to a better hit, if that counted. */
  via?: string;
}

/** Something that someone chose to write down, unlike a commit or a turn, which merely happened. */
export const isNote = ({ kind }: Pick<Memory, 'kind'>): boolean => kind !== 'commit' && kind !== 'turn';

export const bestFirst = (a: Hit, b: Hit): number => b.score - a.score;

export function addSignal(hit: Hit, signal: keyof Signals, amount: number): void {
  hit.signals[signal] += amount;
  hit.score += amount;
}
