// A remote's address may hold a password, so it is never shown or logged as it is.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { TacitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';

export const isPostgres = (address: string): boolean => /^postgres(?:ql)?:\/\//i.test(address);

const HOST = String.raw`(?:\[[\w:.%]+\]|[^:/?#@,]*)(?::\d{0,5})?`;
/** As libpq reads it: there may be several hosts or none, and parameters without a database. */
const POSTGRES_URL = new RegExp(
  String.raw`^\w+://(?:[^/?#]*@)?${HOST}(?:,${HOST})*(?:/[^?#@]*)?(?:\?(?:\w+=[^&#]*(?:&|$))*)?$`,
);

/** Without credentials or parameters. */
export function describeAddress(address: string): string {
  if (!address.includes('://')) return address;
  const beforeSecret = address.replace(/[?&]\w*password=.*/is, '');
  return beforeSecret.replace(/(?<=:\/\/).*@/s, '').replace(/\?.*/s, '');
}

/** A path becomes absolute, since syncs run from other folders. */
export function normalizeAddress(given: string, cwd: string): string {
  const address = given.trim();
  if (!address || address.length > LIMITS.nameLength || /^-|\p{Cc}/u.test(address))
    throw new TacitError('invalid_input', 'The remote must be a git remote, a git URL or a PostgreSQL URL.');
  if (isPostgres(address) && !POSTGRES_URL.test(address)) {
    throw new TacitError('invalid_input', 'The PostgreSQL URL is malformed.', {
      hint: 'Write postgres://user:password@host:5432/database, and percent-encode any / # ? or % in the password.',
    });
  }
  return /[/\\]|\.git$/.test(address) && existsSync(resolve(cwd, address)) ? resolve(cwd, address) : address;
}

/** It has no `cause`, since a driver's error may carry the whole address. */
export function unreachable(address: string, detail: string): TacitError {
  const shown = describeAddress(address);
  const said = detail
    .replaceAll(address, shown)
    .replace(/(?<=:\/\/)\S*@/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return new TacitError('unavailable', `The remote ${shown} failed: ${said.slice(0, 400)}`, {
    hint: 'Nothing is lost. Check the connection and your access to it, then try again.',
  });
}
