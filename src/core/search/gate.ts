import { type Hit, isNote } from './hit.js';

/** What is known about how one memory matches a query. */
export interface Match {
  /** Undefined without an embedder, or while the memory waits for its vector. */
  cosine: number | undefined;
  /** The cosine of the hashed vectors. */
  spelling: number;
  /** The share of the query's terms that it holds, by rarity. */
  coverage: number;
  /** 1 if the query asks about its speaker. */
  bySpeaker: number;
  /** From 0 to 1: how near it is to a time that the query names. */
  atDate: number;
}

/** A recall with no hit above this knows nothing. */
export const KNOWN = 0.38;
/** Once something is known, weaker hits may follow it. */
export const PLAUSIBLE = 0.22;
/** Unasked, a memory has to be better than that: a wrong one makes an agent worse than none. */
const WORTH_VOLUNTEERING = 0.7;

/**
 * Scores are relative to the best hit, so they cannot tell whether that hit is any good. This is absolute: neither
 * a cosine nor a share of the query depends on what else was found, or much on the size of the store.
 */
export function evidenceOf({ cosine, spelling, coverage, bySpeaker, atDate }: Match): number {
  const meaning = cosine ?? 1.1 * spelling + 0.25 * coverage;
  return Math.max(meaning, spelling > 0.3 ? spelling : 0) + 0.6 * coverage + 0.15 * bySpeaker + 0.1 * atDate;
}

/** Hits that score this much less than the best are only padding. */
const VOLUNTEERED_GAP = 4;

/** The hits that answer a question: none at all, unless one of them is convincing. */
export function answersAmong(hits: readonly Hit[]): Hit[] {
  return hits.some(({ evidence }) => evidence >= KNOWN) ? hits.filter(({ evidence }) => evidence >= PLAUSIBLE) : [];
}

/**
 * The best of thousands of commits or turns often looks relevant by chance. Notes are fewer and were saved on purpose,
 * so their bar starts lower and rises with their number.
 */
function barFor({ memory }: Hit, notes: number): number {
  if (isNote(memory)) return Math.min(WORTH_VOLUNTEERING, 0.37 + 0.04 * Math.log(Math.max(notes, 20)));
  // A commit has a second test to pass.
  return memory.kind === 'commit' ? WORTH_VOLUNTEERING - 0.03 : WORTH_VOLUNTEERING;
}

/** "Fix the failing test" matches some commit of any history word for word, and that commit is of no use. */
function isCoincidence({ memory, specificity, nearest }: Hit): boolean {
  // The nearer it is in meaning, the less its words have to prove.
  const needed = nearest ? 1.25 + 5 * (0.5 - nearest.cosine) : 1.25;
  return memory.kind === 'commit' && specificity < needed;
}

/** `leniency` runs from -1 to 1, where the bar is as low as it is for a question. */
export function worthVolunteering(hits: readonly Hit[], notes: number, leniency: number): Hit[] {
  const clears = (hit: Hit, share: number): boolean => {
    const bar = barFor(hit, notes);
    return hit.evidence >= share * (bar - Math.max(-1, Math.min(1, leniency)) * (bar - KNOWN));
  };
  const leading = hits.filter(({ score }) => score >= hits[0]!.score - VOLUNTEERED_GAP);
  // Once one memory has shown that the subject is known, those ranked beside it need less proof.
  return leading.some((hit) => clears(hit, 1) && !isCoincidence(hit))
    ? leading.filter((hit) => clears(hit, 0.8) && !isCoincidence(hit))
    : [];
}
