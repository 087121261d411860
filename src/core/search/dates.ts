import { DAY } from '../time.js';

/** The dates in a longer text are those of a pasted log or report, and no part of the question. */
const LONGEST_DATED = 500;
/** Every date holds one of these. Looking for them is far cheaper than compiling the patterns that know more. */
const HINTS = 'day night morning week month year ago jan feb mar apr may jun jul aug sep oct nov dec 19 20'.split(' ');

export interface Period {
  start: number;
  end: number;
}

/** The times that a query speaks of, and the words that it does so in. */
export interface Dates {
  periods: Period[];
  words: string;
}

export async function datesIn(text: string, now: number): Promise<Dates> {
  const query = text.length <= LONGEST_DATED ? text.toLowerCase() : '';
  if (!HINTS.some((hint) => query.includes(hint))) return { periods: [], words: '' };
  return (await import('./parse-dates.js')).parseDates(query, now);
}

/** 1 inside a period, fading outside it: people misremember dates, and tell of things a few days after they happen. */
export function closeness(periods: readonly Period[], time: number): number {
  let best = 0;
  for (const { start, end } of periods) {
    const fades = Math.max(0, start - time, time - end) / Math.max(3 * DAY, (end - start) / 4);
    if (fades < 5) best = Math.max(best, Math.exp(-fades));
  }
  return best;
}
