import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stampOf } from '../disk.js';
import { checkOf, type Slot } from '../keys/slots.js';
import { backupsFolder, damagedFolder } from './backups.js';
import { copyDatabase } from './copy.js';
import { newDatabaseName } from './create.js';
import { writeManifest } from './manifest.js';
import type { Store } from './store.js';

/** The keys that a store had before, in hex, which bundles made under them still need. */
export const retiredKeys = (store: Store): string[] => store.state<string[]>('retiredKeys') ?? [];

export function replaceSlots(store: Store, slots: Slot[]): void {
  const manifest = { ...store.manifest, slots };
  store.write(() => {
    if (stampOf(backupsFolder(store.folder))) writeManifest(backupsFolder(store.folder), manifest);
    writeManifest(store.folder, manifest);
  });
}

/** Re-encrypts into a new file and then points the manifest at it, so the old file serves until the new one is whole. */
export function replaceKey(store: Store, key: Buffer, slots: Slot[]): void {
  store.setState('retiredKeys', [...new Set([...retiredKeys(store), store.key.toString('hex')])]);
  const database = newDatabaseName();
  store.write(() => {
    copyDatabase(store, join(store.folder, database), key);
    for (const underOldKey of [backupsFolder(store.folder), damagedFolder(store.folder)])
      rmSync(underOldKey, { recursive: true, force: true });
    writeManifest(store.folder, { ...store.manifest, database, check: checkOf(key), slots });
  });
}
