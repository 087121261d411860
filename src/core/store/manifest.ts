import { join } from 'node:path';
import { TacitError } from '../errors.js';
import { readJsonFile, writeJsonFile } from '../json-file.js';
import { type Slot, SLOT_TYPES } from '../keys/slots.js';
import { ID_PATTERN } from '../memory/ids.js';

/**
 * Names a store's current database and the slots of its key. Replacing this one file is the commit point of every
 * change of key, so a crash leaves either the old pair or the new.
 */
export interface Manifest {
  id: string;
  database: string;
  cipher: 'chacha20';
  check: string;
  slots: Slot[];
}

export const DATABASE_NAME = /^memory-[0-9a-z]+\.db/;

export const manifestFile = (folder: string): string => join(folder, 'store.json');

const isSlot = (slot: Partial<Slot> | null): boolean =>
  ID_PATTERN.test(slot?.id ?? '') && SLOT_TYPES.includes(slot!.type!) && typeof slot!.wrapped === 'string';

export function readManifest(folder: string): Manifest | undefined {
  const file = manifestFile(folder);
  const manifest = readJsonFile<Manifest>(file);
  if (!manifest) return undefined;
  const { database, slots } = manifest;
  // These names become paths, and a store inside a repository may have come from someone else.
  if (DATABASE_NAME.exec(database)?.[0] === database && Array.isArray(slots) && slots.length && slots.every(isSlot))
    return manifest;
  throw new TacitError('store_damaged', `${file} is damaged.`, { hint: 'Run `tacit doctor --recover`.' });
}

export function writeManifest(folder: string, manifest: Manifest): void {
  writeJsonFile(manifestFile(folder), manifest);
}
