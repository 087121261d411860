import { TacitError } from './errors.js';

export const LIMITS = {
  /** A memory's text, and separately its details. */
  textBytes: 1024 * 1024,
  queryBytes: 100 * 1024,
  /** One record of an import, which may also list many files. */
  lineBytes: 16 * 1024 * 1024,
  /** A tag, ref, path, title or other short field. */
  nameLength: 4096,
  tags: 100,
  files: 100_000,
  citations: 100,
  replaces: 10_000,
  results: 100,
} as const;

export function tooLarge(what: string, limit: number): TacitError {
  const size = limit >= 1024 * 1024 ? `${limit / 1024 / 1024} MB` : `${limit / 1024} KB`;
  return new TacitError('too_large', `${what} is over the limit of ${size}.`, { hint: 'Shorten it or split it.' });
}

export function checkSize(what: string, text: string, limit: number): void {
  if (text.length > limit || Buffer.byteLength(text) > limit) throw tooLarge(what, limit);
}
