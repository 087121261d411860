import { strict } from 'chrono-node/en';
import { TacitError } from '../../core/errors.js';
import { parseIsoTime } from '../../core/validate.js';

const DAY_AND_MONTH = /(?<![\d./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?!\d)/;
/** Seconds since the epoch have ten digits in our time, and milliseconds thirteen. */
const EPOCH = /^(?:\d{9,10}(?:\.\d+)?|(\d{12,13}))$/;

const unreadable = (text: string, fault: string): TacitError =>
  new TacitError('invalid_input', `The date "${text.slice(0, 80)}" ${fault}.`, { hint: 'Write it like 2027-01-31.' });

function spelledOut(text: string): number {
  const [, first, , second] = (DAY_AND_MONTH.exec(text) ?? []).map(Number);
  if (first && second && first !== second && Math.max(first, second) <= 12)
    throw unreadable(text, 'could start with the day or with the month');
  const [found] = strict.parse(text, { timezone: 0 });
  if (!found || !found.start.isCertain('year') || !found.start.isCertain('day')) return NaN;
  if (/\d/.test(text.replace(found.text, ''))) return NaN;
  const time = found.start.date();
  return found.start.isCertain('hour') ? time.getTime() : time.setUTCHours(0);
}

function millisecondsOf(text: string): number {
  const epoch = EPOCH.exec(text);
  if (epoch) return Number(text) * (epoch[1] ? 1 : 1000);
  return parseIsoTime(text.replace(/^(\d{4})([./]?)(\d\d)\2(\d\d)(?!\d)/, '$1-$3-$4')) || spelledOut(text);
}

/** A time however it is spelled, as an ISO time. One without a zone is UTC, and one that could mean two days is refused. */
export function readTime(value: string | number | null | undefined): string | undefined {
  const text = String(value ?? '').trim();
  if (!text) return undefined;
  const time = text.length > 80 ? NaN : millisecondsOf(text);
  if (Number.isNaN(time)) throw unreadable(text, 'cannot be read');
  return new Date(time).toISOString();
}
