// Membership is a chain of links. Each names the hash of the one before and is signed by an admin of that time.
import * as z from 'zod/mini';
import { newKey } from '../keys/slots.js';
import { validate } from '../validate.js';
import { encryptTo, isSignedBy, type PublicId, type Signer } from './identity.js';
import { hashOf, parseJson, refusal, seal } from './seal.js';

const hex256 = z.string().check(z.regex(/^[\da-f]{64}$/));

const common = {
  by: hex256,
  member: hex256,
  /** Every team key so far, encrypted with age to the newcomer or, on a removal, to all who remain. */
  keys: z.string(),
};
/** The name is sealed under the first team key. */
const newcomer = { recipient: z.string(), name: z.string(), admin: z.boolean() };

const changeSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('found'), ...common, ...newcomer, personal: z.boolean() }),
  z.object({ action: z.literal('add'), previous: hex256, ...common, ...newcomer }),
  // `kept` lists the member's records that still count, so that none can be backdated afterwards.
  z.object({ action: z.literal('remove'), previous: hex256, ...common, kept: z.array(hex256) }),
]);

type Change = z.output<typeof changeSchema>;
export type Link = Change & { hash: string; line: string };

export const LINK_PREFIX = 'link1 ';
export const NAME_CONTEXT = 'tacit member name';
const SIGNATURE_LENGTH = 128;

export const isLink = (line: string): boolean => line.startsWith(LINK_PREFIX);

/** 128 bits of a link's hash. That of the first link names the team. */
export const fingerprintOf = ({ hash }: Pick<Link, 'hash'>): string => hash.slice(0, 32);

/** Reads a link without checking its signature. */
export function readLink(line: string): Link {
  const change = validate(changeSchema, parseJson(line.slice(LINK_PREFIX.length, -SIGNATURE_LENGTH)), 'link');
  return { ...change, hash: hashOf(line), line };
}

export function verifyLink(line: string): Link {
  const link = readLink(line);
  const signature = line.slice(-SIGNATURE_LENGTH);
  // One spelling only, or anybody could give a signed link a second hash.
  if (/^[\da-f]+$/.test(signature) && isSignedBy(link.by, line.slice(0, -SIGNATURE_LENGTH), signature)) return link;
  throw refusal('Its signature is wrong.');
}

function signLink(signer: Signer, change: Change): string {
  const signed = LINK_PREFIX + JSON.stringify(change);
  return signed + signer.sign(signed);
}

async function welcome(by: string, { key, recipient, name }: PublicId, keys: readonly string[], admin: boolean) {
  const sealedName = seal(keys[0]!, NAME_CONTEXT, name);
  return { by, member: key, recipient, name: sealedName, admin, keys: await encryptTo([recipient], keys.join()) };
}

export async function foundingLink(signer: Signer, founder: PublicId, personal: boolean): Promise<string> {
  const keys = [newKey().toString('hex')];
  return signLink(signer, { action: 'found', personal, ...(await welcome(signer.key, founder, keys, true)) });
}

/** What an admin holds in order to extend the chain. */
export interface Authority {
  signer: Signer;
  previous: string;
  keys: readonly string[];
}

export async function addingLink({ signer, previous, keys }: Authority, id: PublicId, admin: boolean): Promise<string> {
  return signLink(signer, { action: 'add', previous, ...(await welcome(signer.key, id, keys, admin)) });
}

export async function removingLink(
  { signer, previous, keys }: Authority,
  { member, kept, remaining }: { member: string; kept: string[]; remaining: string[] },
): Promise<string> {
  const rotated = await encryptTo(remaining, [...keys, newKey().toString('hex')].join());
  return signLink(signer, { action: 'remove', previous, by: signer.key, member, kept, keys: rotated });
}
