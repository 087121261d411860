import type { Hit } from './hit.js';
import { asWritten, passagesOf } from './passages.js';
import { contentOf } from './postings.js';

const LONGEST_WHOLE = 600;
/** What being nearest in meaning is worth, where holding all the matching terms is worth 1. */
const NEAREST = 0.4;

/** The passage of a long memory that answers best. */
export function bestPassage({ memory, nearest }: Hit, rarities: ReadonlyMap<string, number>): string | undefined {
  if (memory.text.length <= LONGEST_WHOLE) return undefined;
  const content = contentOf(memory);
  const passages = passagesOf(content);
  // Looking for each stem as it stands is far quicker than stemming a long text. Only "y" is stemmed to another letter.
  const stems = [...rarities].map(([term, rarity]) => ({ start: term.replace(/(?<=..)i$/, ''), rarity }));
  const matched = passages.map((passage) => {
    const lower = passage.toLowerCase();
    return stems.reduce((sum, { start, rarity }) => sum + (lower.includes(start) ? rarity : 0), 0);
  });
  const most = matched.reduce((best, rarity) => Math.max(best, rarity), 1);
  const merit = (at: number): number => matched[at]! / most + (at === nearest?.passage ? NEAREST : 0);
  return asWritten(
    content,
    passages,
    matched.reduce((best, _, at) => (merit(at) > merit(best) ? at : best), 0),
  );
}
