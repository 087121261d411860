import type { ParsedComponents, ParsedResult } from 'chrono-node';
import { DAY } from '../time.js';
import type { Dates, Period } from './dates.js';

const YEARS_BACK = 10;

const MONTH =
  'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?';
/** The date parser is slow to load and reads dates into "3.1", "may" and "second", so it sees only likely queries. */
const MENTIONS_DATE = new RegExp(
  String.raw`\b(?:yesterday|today|tonight|ago|(?:mon|tues|wednes|thurs|fri|satur|sun)day|\d{4}-\d\d-\d\d` +
    String.raw`|(?:last|past|this) (?:\w+ )?(?:night|morning|days|week|weekend|month|year)s?` +
    String.raw`|(?:in|on|of|since|during|last|early|late|mid|\d+(?:st|nd|rd|th)?)[ -](?:${MONTH})|(?:${MONTH}),? \d+\w*)\b`,
);
const YEAR_ALONE = /\b(?:in|during) ((?:19|20)\d\d)\b/;

/** Each parser of spans takes up to 50 ms to compile. Those of the future and of clock times are never needed. */
async function readDates(query: string, now: number): Promise<ParsedResult[]> {
  const { casual, Chrono } = await import('chrono-node/en');
  const needless = /\b(?:ago|before|earlier)\b/.test(query) ? /Within|Later|TimeExpr/ : /Within|Later|TimeExpr|Ago/;
  const parsers = casual.parsers.filter((parser) => !needless.test(parser.constructor.name));
  return new Chrono({ parsers, refiners: casual.refiners }).parse(query, new Date(now));
}

/** The day, month or year around a date, by how exactly it was given. */
function spanOf(parts: ParsedComponents, text: string, yearsBack: number): Period {
  const date = parts.date();
  const [year, month, day] = [date.getFullYear() - yearsBack, date.getMonth(), date.getDate()];
  const between = (start: Date, end: Date): Period => ({ start: start.getTime(), end: end.getTime() });
  if (/weeks?\b/.test(text)) return between(new Date(year, month, day - 3), new Date(year, month, day + 4));
  if (parts.isCertain('day') || parts.isCertain('weekday') || !(parts.isCertain('month') || parts.isCertain('year')))
    return between(new Date(year, month, day), new Date(year, month, day + 1));
  if (parts.isCertain('month')) return between(new Date(year, month), new Date(year, month + 1));
  return between(new Date(year, 0), new Date(year + 1, 0));
}

function periodsOf({ start, end, text, index }: ParsedResult, query: string, now: number): Period[] {
  const lead = query.slice(0, index) + text.replace(/(?<=^(?:past|last) ).*/s, '');
  const untilNow = /\b(?:since (?:last )?|past |the last )$/.test(lead) || /\bsince $/.test(query.slice(0, index));
  const named = spanOf(start, text, 0);
  // The parser takes "on Friday" for the nearest one, but memory is asked about the past.
  if (start.isCertain('weekday') && !start.isCertain('day') && named.start > now && !/next|this/.test(text))
    return [{ start: named.start - 7 * DAY, end: untilNow ? now : named.end - 7 * DAY }];
  const anyYear = start.isCertain('month') && !start.isCertain('year');
  const periods = Array.from({ length: anyYear ? YEARS_BACK : 1 }, (_, yearsBack) => ({
    start: spanOf(start, text, yearsBack).start,
    end: spanOf(end ?? start, text, yearsBack).end,
  }));
  const past = periods.filter((period) => period.start <= now);
  return untilNow ? past.slice(0, 1).map((period) => ({ ...period, end: now })) : past;
}

/** Reads "last week", "in March" or "3 days ago" in a query in lower case. A month without a year is that month of any recent year. */
export async function parseDates(query: string, now: number): Promise<Dates> {
  const year = YEAR_ALONE.exec(query);
  if (MENTIONS_DATE.test(query)) {
    const found = (await readDates(query, now)).filter(({ text }) => MENTIONS_DATE.test(`in ${text}`));
    const periods = found.flatMap((result) => periodsOf(result, query, now));
    if (periods.length > 0) return { periods, words: found.map(({ text }) => text).join(' ') };
  }
  if (!year) return { periods: [], words: '' };
  const start = (offset: number): number => new Date(Number(year[1]) + offset, 0).getTime();
  return { periods: [{ start: start(0), end: start(1) }], words: year[0] };
}
