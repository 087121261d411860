import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { TacitError } from '../errors.js';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export const hashOf = (line: string): string => hash('sha256', line);

/** Why a line of the remote is not accepted. */
export const refusal = (reason: string): TacitError => new TacitError('not_permitted', reason);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw refusal('It is malformed.');
  }
}

/** AES-256-GCM under a key in hex. It opens only with the same `context`. */
export function seal(key: string, context: string, text: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', Buffer.from(key, 'hex'), nonce).setAAD(Buffer.from(context));
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

export function unseal(key: string | undefined, context: string, sealed: string): string | undefined {
  const bytes = Buffer.from(sealed, 'base64');
  if (!key || bytes.length < NONCE_BYTES + TAG_BYTES) return undefined;
  const decipher = createDecipheriv('aes-256-gcm', Buffer.from(key, 'hex'), bytes.subarray(0, NONCE_BYTES));
  decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(-TAG_BYTES));
  try {
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
