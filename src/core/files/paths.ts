import { TacitError } from '../errors.js';
import type { Scope } from '../memory/memory.js';
import { redact } from '../redact/redact.js';

export const ROOTS: Record<Scope, string> = { user: '/memories', repo: '/memories/repo', session: '/memories/session' };

const MAX_PATH_LENGTH = 512;

export interface FilePath {
  /** In normal form, such as `/memories/repo/plan.md`. */
  path: string;
  scope: Scope;
}

export const isInside = (path: string, folder: string): boolean => path.startsWith(`${folder}/`);

export function parseFilePath(given: string): FilePath {
  const path = given.trim().normalize('NFC').replace(/\/+/g, '/').replace(/\/$/, '');
  const scope = (['session', 'repo', 'user'] as const).find(
    (name) => path === ROOTS[name] || isInside(path, ROOTS[name]),
  );
  if (!scope || /\.\.|\/\.(\/|$)|%2e|%2f|%5c|[\\\p{Cc}]/iu.test(path)) {
    throw new TacitError(
      'not_permitted',
      'A memory path starts with /memories/ and has no "..", "." or backslash in it.',
    );
  }
  if (path.length > MAX_PATH_LENGTH)
    throw new TacitError('too_large', `A memory path has at most ${MAX_PATH_LENGTH} characters.`);
  if (redact(path) !== path) throw new TacitError('not_permitted', 'That path holds a secret or a private span.');
  return { path, scope };
}
