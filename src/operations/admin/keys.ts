import * as z from 'zod/mini';
import { createLocalSlot, openSecrets } from '../../adapters/keys/secrets.js';
import { TacitError } from '../../core/errors.js';
import {
  createSlot,
  keyText,
  newKey,
  type Secrets,
  type Slot,
  SLOT_TYPES,
  unwrap,
  wrap,
} from '../../core/keys/slots.js';
import { takeBackup } from '../../core/store/backups.js';
import { removeLeftovers } from '../../core/store/leftovers.js';
import { replaceKey, replaceSlots } from '../../core/store/rekey.js';
import type { Store } from '../../core/store/store.js';
import { defineOperation } from '../operation.js';
import { storeChoice } from '../store-choice.js';
import { knownStoreFolders } from '../workspace/store-places.js';
import type { Workspace } from '../workspace/workspace.js';
import { manifestIfReadable } from './store-folder.js';

const slotsSchema = () =>
  z.object({ folder: z.string(), slots: z.array(z.object({ type: z.enum(SLOT_TYPES), place: z.string() })) });

const secretsOf = (workspace: Workspace): Secrets => openSecrets(workspace.resources.keySources);

function describeSlots(workspace: Workspace, folder: string, slots: Slot[]): z.output<ReturnType<typeof slotsSchema>> {
  return { folder, slots: slots.map((slot) => ({ type: slot.type, place: secretsOf(workspace).describe(slot) })) };
}

/** For when the manifest no longer needs them. A secret that stays behind in a keychain out of reach opens nothing. */
export async function removeSecrets(workspace: Workspace, slots: readonly Slot[]): Promise<void> {
  // A store inside a repository is copied with it, and the copy opens with the same secret.
  const inUse = knownStoreFolders(workspace.folders).flatMap((folder) => manifestIfReadable(folder)?.slots ?? []);
  const unused = slots.filter(({ id }) => !inUse.some((slot) => slot.id === id));
  await Promise.allSettled(unused.map((slot) => secretsOf(workspace).remove(slot)));
}

export const keys = defineOperation({
  summary: "Show where a store's key is kept",
  effect: 'manage',
  local: true,
  input: z.strictObject(storeChoice),
  output: slotsSchema,
  async run(workspace, { scope }) {
    const { folder, manifest } = await workspace.storeFor(scope);
    return describeSlots(workspace, folder, manifest.slots);
  },
});

export const exportKey = defineOperation({
  summary: "Reveal a store's key, which opens it as TACIT_KEY if its slots are lost",
  effect: 'guarded',
  local: true,
  input: z.strictObject(storeChoice),
  output: () => z.object({ key: z.string() }),
  run: async (workspace, { scope }) => ({ key: keyText((await workspace.storeFor(scope)).key) }),
});

export const moveKey = defineOperation({
  summary: "Keep a store's key in another place, instead of the present ones or as well",
  effect: 'guarded',
  local: true,
  input: z.strictObject({
    ...storeChoice,
    /** `local` is the keychain where one works, else a key file. */
    to: z.enum([...SLOT_TYPES, 'local']),
    /** For `env`: what TACIT_KEY will be from now on, if not what it is. */
    secret: z.optional(z.string()),
    keep: z.optional(z.boolean()),
  }),
  output: slotsSchema,
  async run(workspace, { scope, to, secret, keep }) {
    const store = await workspace.storeFor(scope);
    const sources = {
      ...workspace.resources.keySources,
      env: { ...workspace.env, TACIT_KEY: secret ?? workspace.env.TACIT_KEY },
    };
    const slot = await (to === 'local'
      ? createLocalSlot(store.key, sources)
      : createSlot(store.key, to, openSecrets(sources)));
    const kept = keep ? store.manifest.slots.filter(({ type }) => type !== slot.type) : [];
    const slots = [...kept, slot];
    replaceSlots(store, slots);
    await removeSecrets(
      workspace,
      store.manifest.slots.filter((old) => !kept.includes(old)),
    );
    return describeSlots(workspace, store.folder, slots);
  },
});

/** Tacit's own secrets are made anew. The user's stay, and must be the right ones, or a typo would become the key. */
async function renewSlot(store: Store, slot: Slot, key: Buffer, secrets: Secrets): Promise<Slot> {
  if (slot.type === 'file' || slot.type === 'keychain') return createSlot(key, slot.type, secrets);
  const secret = await secrets.read(slot);
  if (unwrap(slot, secret)?.equals(store.key)) return wrap(key, slot, secret);
  throw new TacitError(
    'key_wrong',
    `Wrong key: ${secrets.describe(slot)} does not open its slot, so nothing was rotated.`,
    {
      hint: 'Supply it, or replace the slot with `tacit key move`.',
    },
  );
}

export const rotateKey = defineOperation({
  summary: 'Re-encrypt a store under a new key',
  effect: 'guarded',
  local: true,
  input: z.strictObject(storeChoice),
  output: slotsSchema,
  async run(workspace, { scope }) {
    const store = await workspace.storeFor(scope);
    const key = newKey();
    const slots: Slot[] = [];
    for (const slot of store.manifest.slots) slots.push(await renewSlot(store, slot, key, secretsOf(workspace)));
    replaceKey(store, key, slots);
    const rotated = await workspace.storeFor(scope);
    removeLeftovers(rotated);
    await removeSecrets(
      workspace,
      store.manifest.slots.filter(({ id }) => !slots.some((slot) => slot.id === id)),
    );
    takeBackup(rotated);
    return describeSlots(workspace, rotated.folder, slots);
  },
});
