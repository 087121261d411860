import type { Hit } from './hit.js';
import { passagesOf } from './passages.js';
import { contentOf } from './postings.js';
import { termsOf } from './terms.js';

const LONGEST_WHOLE = 600;
/** What being nearest in meaning is worth, where holding all the matching terms is worth 1. */
const NEAREST = 0.4;

/** The passage of a long memory that answers best. */
export function bestPassage({ memory, nearest }: Hit, rarities: ReadonlyMap<string, number>): string | undefined {
  if (memory.text.length <= LONGEST_WHOLE) return undefined;
  const passages = passagesOf(contentOf(memory));
  const matched = passages.map((passage) =>
    [...new Set(termsOf(passage))].reduce((sum, term) => sum + (rarities.get(term) ?? 0), 0),
  );
  const most = matched.reduce((best, rarity) => Math.max(best, rarity), 1);
  const merit = (at: number): number => matched[at]! / most + (at === nearest?.passage ? NEAREST : 0);
  return passages[matched.reduce((best, _, at) => (merit(at) > merit(best) ? at : best), 0)];
}
