import { hashText } from './hash.js';
import type { Lines, Source } from './source.js';

/** Features are counted in a table of this size. The rare collision only blurs a likeness a little. */
const SLOTS = 1 << 16;
/** Below this, lines have no more in common than any two pieces of one program. */
const LEAST_LIKENESS = 0.3;

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_$]+/gu) ?? [];

/** Each word, and each pair of words that follow one another, so that order counts for something. */
function featuresOf(line: string): number[] {
  const hashes = wordsOf(line).map(hashText);
  const pairs = hashes.slice(1).map((hash, index) => Math.imul(hashes[index]!, 31) + hash);
  return hashes.concat(pairs).map((hash) => hash & (SLOTS - 1));
}

const featuresBySource = new WeakMap<Source, number[][]>();

function featuresAt(source: Source): (line: number) => number[] {
  const known = featuresBySource.get(source) ?? new Array<number[]>(source.lines.length + 1);
  featuresBySource.set(source, known);
  return (line) => (known[line] ??= featuresOf(source.lines[line - 1] ?? ''));
}

/** Counts how much of some code a changing set of lines holds. */
class Overlap {
  private readonly missing = new Int16Array(SLOTS);
  private readonly wanted: number;
  private shared = 0;
  private held = 0;

  constructor(code: string) {
    const features = code.split('\n').flatMap(featuresOf);
    for (const feature of features) this.missing[feature]!++;
    this.wanted = features.length;
  }

  add(features: readonly number[]): void {
    this.held += features.length;
    for (const feature of features) if (this.missing[feature]!-- > 0) this.shared++;
  }

  remove(features: readonly number[]): void {
    this.held -= features.length;
    for (const feature of features) if (++this.missing[feature]! > 0) this.shared--;
  }

  get likeness(): number {
    return (2 * this.shared) / (this.wanted + this.held || 1);
  }
}

/** From 0 to 1. Of a much longer range only the top counts, as only the top of long code is kept. */
export function likenessOf(source: Source, { start, end }: Lines, code: string): number {
  const [overlap, features] = [new Overlap(code), featuresAt(source)];
  const last = Math.min(end, start + 2 * code.split('\n').length + 20);
  for (let line = start; line <= last; line++) overlap.add(features(line));
  return overlap.likeness;
}

/** The lines that read most like the code, among those that pass a test. */
export function mostAlike(
  source: Source,
  code: string,
  allowed: (lines: Lines) => boolean,
): (Lines & { likeness: number }) | undefined {
  const [overlap, features] = [new Overlap(code), featuresAt(source)];
  const length = Math.min(code.split('\n').length, source.lines.length);
  let best: (Lines & { likeness: number }) | undefined;
  for (let end = 1; end <= source.lines.length; end++) {
    const start = end - length + 1;
    overlap.add(features(end));
    if (start > 1) overlap.remove(features(start - 1));
    const { likeness } = overlap;
    if (start >= 1 && likeness > (best?.likeness ?? LEAST_LIKENESS) && allowed({ start, end }))
      best = { start, end, likeness };
  }
  return best;
}
