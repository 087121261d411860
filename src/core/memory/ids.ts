import { createHash, randomFillSync } from 'node:crypto';

const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';
const ID_LENGTH = 24;

export const SHORT_ID_LENGTH = 8;
export const ID_PATTERN = /^[0-9a-z]{24}$/;

function encode(bytes: Uint8Array): string {
  let id = '';
  for (let index = 0; index < ID_LENGTH; index++) id += ALPHABET[bytes[index]! % ALPHABET.length];
  return id;
}

/** Not in the alphabet, so no derived id ends in it. */
const RANDOM_MARK = 'u';

export const newId = (): string => encode(randomFillSync(new Uint8Array(ID_LENGTH))).slice(0, -1) + RANDOM_MARK;

/** Whether nobody could have worked the id out beforehand, as anybody can from a ref. */
export const isRandomId = (id: string): boolean => id.endsWith(RANDOM_MARK);

/** The same parts give the same id on every machine. Stored ids depend on this, so it must never change. */
export const derivedId = (...parts: string[]): string => encode(createHash('sha256').update(parts.join('\0')).digest());

/** The id of a record that has a ref and brings no id of its own. */
export const idForRef = (ref: string, scope = 'repo'): string => derivedId('ref', scope, ref);

export const shortId = (id: string): string => id.slice(0, SHORT_ID_LENGTH);
