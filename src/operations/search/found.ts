import * as z from 'zod/mini';
import { bestPassage } from '../../core/search/excerpt.js';
import { SIGNALS, type Signals } from '../../core/search/weights.js';
import { noteUse } from '../../core/standing/expiry.js';
import { lazySchema } from '../../core/validate.js';
import { resultSchema } from '../results.js';
import type { Ranked } from './retrieve.js';

export const foundSchema = lazySchema(() =>
  z.extend(resultSchema(), {
    /** It orders the results of one search, and means nothing across searches. */
    score: z.number(),
    /** The part of a long text that matched. */
    passage: z.optional(z.string()),
    /** The ids of the near-copies that it stands for. */
    copies: z.optional(z.array(z.string())),

    explanation: z.optional(
      z.object({ signals: z.record(z.enum(SIGNALS), z.number()), evidence: z.number(), via: z.optional(z.string()) }),
    ),
  }),
);

/** A result of a search. */
export type FoundResult = z.output<ReturnType<typeof foundSchema>>;

const rounded = (value: number): number => Math.round(value * 100) / 100;

function explanationOf({ signals, evidence, via }: Ranked): FoundResult['explanation'] {
  const parts = Object.fromEntries(SIGNALS.map((signal) => [signal, rounded(signals[signal])])) as Signals;
  return { signals: parts, evidence: rounded(evidence), via };
}

function toFound(hit: Ranked, rarities: ReadonlyMap<string, number>, explain: boolean): FoundResult {
  const { result, score, copies } = hit;
  return {
    ...result,
    labels: copies.length > 0 ? [...result.labels, `${copies.length} more like it`] : result.labels,
    score: rounded(score),
    passage: bestPassage(hit, rarities),
    copies: copies.length > 0 ? copies.map(({ memory }) => memory.id) : undefined,
    explanation: explain ? explanationOf(hit) : undefined,
  };
}

/** The results for the hits that a search hands over, which counts as using them. */
export function deliver(
  hits: readonly Ranked[],
  rarities: ReadonlyMap<string, number>,
  explain = false,
): FoundResult[] {
  noteUse(hits);
  return hits.map((hit) => toFound(hit, rarities, explain));
}
