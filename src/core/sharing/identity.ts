// A person's two key pairs: Ed25519 to sign, and age's X25519 to be handed the team's keys.
import { createPrivateKey, createPublicKey, type KeyObject, randomBytes, sign, verify } from 'node:crypto';
import { TacitError } from '../errors.js';

/** What an admin needs to know to add somebody. */
export interface PublicId {
  name: string;
  /** The Ed25519 public key in hex, which is what identifies a member. */
  key: string;
  recipient: string;
}

export interface Signer {
  key: string;
  sign(message: string): string;
}

const SECRET = /^(AGE-SECRET-KEY-1[0-9A-Z]{58})\.([\da-f]{64})$/;
const PUBLIC = /^([\p{L}\p{M}\p{N}_]{1,40})\.(age1[0-9a-z]{58})\.([\da-f]{64})$/u;
/** What precedes a raw Ed25519 key in DER (RFC 8410). */
const DER = { private: '302e020100300506032b657004220420', public: '302a300506032b6570032100' };

export async function newIdentity(): Promise<string> {
  const { generateX25519Identity } = await import('age-encryption');
  return `${await generateX25519Identity()}.${randomBytes(32).toString('hex')}`;
}

function partsOf(identity: string): { age: string; seed: string } {
  const [, age, seed] = SECRET.exec(identity) ?? [];
  if (age && seed) return { age, seed };
  throw new TacitError('invalid_input', 'That is not a secret identity.', {
    hint: 'TACIT_IDENTITY takes the line that `tacit team secret` prints.',
  });
}

export function signerOf(identity: string): Signer {
  const der = Buffer.from(DER.private + partsOf(identity).seed, 'hex');
  const secret = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  return {
    key: createPublicKey(secret).export({ format: 'der', type: 'spki' }).toString('hex').slice(DER.public.length),
    sign: (message) => sign(null, Buffer.from(message), secret).toString('hex'),
  };
}

const publicKeys = new Map<string, KeyObject>();

function checkable(key: string, message: string, signature: string): [null, Buffer, KeyObject, Buffer] {
  if (!publicKeys.has(key))
    publicKeys.set(key, createPublicKey({ key: Buffer.from(DER.public + key, 'hex'), format: 'der', type: 'spki' }));
  return [null, Buffer.from(message), publicKeys.get(key)!, Buffer.from(signature, 'hex')];
}

export const isSignedBy = (...signed: Parameters<typeof checkable>): boolean => verify(...checkable(...signed));

/** The same on Node's thread pool, for thousands at a time. */
export const isSignedByAsync = (...signed: Parameters<typeof checkable>): Promise<boolean> =>
  new Promise((resolve) => verify(...checkable(...signed), (error, valid) => resolve(!error && valid)));

/** Names are shown to people and models, so they hold only letters, digits and spaces. */
export const plainName = (name: string): string =>
  [...name.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ').trim()].slice(0, 40).join('').trim() || 'Member';

export async function publicIdOf(identity: string, name: string): Promise<PublicId> {
  const { identityToRecipient } = await import('age-encryption');
  const recipient = await identityToRecipient(partsOf(identity).age);
  return { name: plainName(name), key: signerOf(identity).key, recipient };
}

export const formatPublicId = ({ name, recipient, key }: PublicId): string =>
  `${name.replaceAll(' ', '_')}.${recipient}.${key}`;

const notAnId = (): TacitError =>
  new TacitError('invalid_input', 'That is not a public id, or part of it is missing or mistyped.', {
    hint: 'Ask for the whole line that `tacit team id` prints.',
  });

export function parsePublicId(text: string): PublicId {
  const [, name, recipient, key] = PUBLIC.exec(text.replace(/\s/g, '')) ?? [];
  if (!name || !recipient || !key) throw notAnId();
  return { name: plainName(name), recipient, key };
}

export async function encryptTo(recipients: readonly string[], text: string): Promise<string> {
  const encrypter = new (await import('age-encryption')).Encrypter();
  try {
    recipients.forEach((recipient) => encrypter.addRecipient(recipient));
    return Buffer.from(await encrypter.encrypt(text)).toString('base64');
  } catch {
    throw notAnId();
  }
}

export async function decryptWith(identity: string, encrypted: string): Promise<string> {
  const decrypter = new (await import('age-encryption')).Decrypter();
  decrypter.addIdentity(partsOf(identity).age);
  return decrypter.decrypt(Buffer.from(encrypted, 'base64'), 'text');
}
