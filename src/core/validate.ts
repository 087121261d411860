import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { TacitError } from './errors.js';

const { localeError } = english();

const plainly = (message: string): string =>
  message.replace(/^(?:Invalid (?:option|input)|Too (?:small|big)): /, '').replaceAll('"|"', '", "');

/** Parses input from outside, or fails with a message that names each wrong field. */
export function validate<Schema extends z.ZodMiniType>(
  schema: Schema,
  input: unknown,
  name = 'input',
): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: localeError });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join('.') || name}: ${plainly(message)}`);
  throw new TacitError('invalid_input', `${faults.join('; ')}.`);
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Milliseconds since the epoch, or NaN. Stricter than `Date.parse`, which guesses at 01/02/2024 and rolls 30 February over. */
export function parseIsoTime(text: string): number {
  const [, day, clock = '00:00', zone = 'Z'] = ISO_TIME.exec(text.trim()) ?? [];
  if (!day || new Date(day).getUTCDate() !== Number(day.slice(8))) return NaN;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : 'Z';
  return Date.parse(`${day}T${clock}${offset}`);
}

/** An ISO date or time, read as UTC when it names no zone, and normalised to UTC. */
export const isoTime = z.string().check(
  z.refine((text) => !Number.isNaN(parseIsoTime(text)), {
    error: 'expected an ISO time such as 2027-01-31 or 2027-01-31T09:00:00Z',
    abort: true,
  }),
  z.overwrite((text) => new Date(parseIsoTime(text)).toISOString()),
);

export const wholeNumber = (least: number, most: number): z.ZodMiniNumberFormat =>
  z.int().check(z.gte(least), z.lte(most));

/** A schema that is built on first use, since most processes never need it. */
export function lazySchema<Schema extends z.ZodMiniType>(build: () => Schema): () => Schema {
  let schema: Schema | undefined;
  return () => (schema ??= build());
}
