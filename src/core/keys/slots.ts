import { createCipheriv, createDecipheriv, createHmac, randomBytes, scryptSync } from 'node:crypto';
import { TacitError } from '../errors.js';
import { newId } from '../memory/ids.js';

/** In the order that they are tried: the quickest and quietest first. */
export const SLOT_TYPES = ['file', 'env', 'command', 'keychain'] as const;
export type SlotType = (typeof SLOT_TYPES)[number];

/** Where one secret is kept. */
export interface SlotPlace {
  id: string;
  type: SlotType;
  /** The D-Bus address of the keychain, for processes that are started without one. */
  bus?: string;
}

/** A store's key, wrapped under one secret. */
export interface Slot extends SlotPlace {
  salt: string;
  /** Nonce, ciphertext and tag of AES-256-GCM, in base64. */
  wrapped: string;
}

/** Keeps and fetches the secrets of slots. */
export interface Secrets {
  /** The secret that the user supplied to this process, which may also be an exported key. */
  readonly supplied: string | undefined;
  /** Throws `key_missing`, with the reason, when the secret cannot be had. */
  read(place: SlotPlace): Promise<string>;
  /** Makes the secret for a new slot, or takes the user's, and proves that it can be read back. */
  create(place: SlotPlace): Promise<{ place: SlotPlace; secret: string }>;
  remove(place: SlotPlace): Promise<void>;
  describe(place: SlotPlace): string;
}

const HEX_KEY = /^[0-9a-f]{64}$/i;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
// Stored slots depend on these values.
const SCRYPT = { N: 2 ** 16, r: 8, p: 1, maxmem: 128 * 1024 * 1024 };

/** Bare hex digits would pass for a hash, so a key is written with a prefix that masking knows. */
export const keyText = (key: Buffer): string => `tacit-key-${key.toString('hex')}`;

/** A key is the same secret with its prefix or without. */
export const bareSecret = (text: string): string => text.trim().replace(/^tacit-key-(?=[0-9a-f]{64}$)/i, '');

export const newKey = (): Buffer => randomBytes(32);

/** Recognises a key without revealing it, so that a wrong key and a damaged file can be told apart. */
export const checkOf = (key: Buffer): string =>
  createHmac('sha256', key).update('tacit key check').digest('hex').slice(0, 32);

function wrappingKey(secret: string, salt: string): Buffer {
  if (HEX_KEY.test(secret)) return createHmac('sha256', Buffer.from(secret, 'hex')).update(salt).digest();
  return scryptSync(secret.normalize('NFKC'), salt, 32, SCRYPT);
}

export function wrap(key: Buffer, { id, type, bus }: SlotPlace, secret: string): Slot {
  const salt = randomBytes(16).toString('hex');
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', wrappingKey(secret, salt), nonce);
  const wrapped = Buffer.concat([nonce, cipher.update(key), cipher.final(), cipher.getAuthTag()]);
  return { id, type, bus, salt, wrapped: wrapped.toString('base64') };
}

export function unwrap(slot: Slot, secret: string): Buffer | undefined {
  const wrapped = Buffer.from(slot.wrapped, 'base64');
  try {
    const decipher = createDecipheriv('aes-256-gcm', wrappingKey(secret, slot.salt), wrapped.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(wrapped.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(wrapped.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
  } catch {
    return undefined;
  }
}

export async function createSlot(key: Buffer, type: SlotType, secrets: Secrets): Promise<Slot> {
  const { place, secret } = await secrets.create({ id: newId(), type });
  return wrap(key, place, secret);
}

/** Recovers a store's key from the first slot that opens, or fails with what stopped each of them. */
export async function unlock(slots: readonly Slot[], check: string, secrets: Secrets): Promise<Buffer> {
  const exported =
    secrets.supplied && HEX_KEY.test(secrets.supplied) ? Buffer.from(secrets.supplied, 'hex') : undefined;
  if (exported && checkOf(exported) === check) return exported;

  const reasons: string[] = [];
  let wrong = false;
  for (const slot of slots.toSorted((a, b) => SLOT_TYPES.indexOf(a.type) - SLOT_TYPES.indexOf(b.type))) {
    try {
      const key = unwrap(slot, await secrets.read(slot));
      if (key) return key;
      wrong = true;
      reasons.push(`Wrong key: ${secrets.describe(slot)} does not open this store.`);
    } catch (error) {
      if (!(error instanceof TacitError)) throw error;
      reasons.push(error.message);
    }
  }
  throw new TacitError(wrong ? 'key_wrong' : 'key_missing', reasons.join(' '), {
    hint: 'Supply that key, or set TACIT_KEY to the output of an earlier `tacit key export`. The store is unchanged.',
  });
}
