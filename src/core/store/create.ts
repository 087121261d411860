import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE, publishFolder, stampOf } from '../disk.js';
import { checkOf, newKey, type Secrets, type Slot } from '../keys/slots.js';
import { newId, shortId } from '../memory/ids.js';
import { withConnection } from './copy.js';
import { type Manifest, manifestFile, writeManifest } from './manifest.js';
import { migrate } from './schema.js';
import { Store } from './store.js';

export const newDatabaseName = (): string => `memory-${shortId(newId())}.db`;

/** Makes a store's folder appear whole. It ignores itself, in case it lies in a work tree. */
export function publishStore(
  folder: string,
  manifest: Manifest,
  fillDatabase: (draft: string, file: string) => void,
): boolean {
  return publishFolder(folder, (draft) => {
    writeFileSync(join(draft, '.gitignore'), '*\n', { mode: PRIVATE_FILE });
    writeManifest(draft, manifest);
    fillDatabase(draft, join(draft, manifest.database));
  });
}

export function createDatabase(folder: string, manifest: Manifest, key: Buffer): void {
  const file = join(folder, manifest.database);
  writeFileSync(file, '', { mode: PRIVATE_FILE });
  withConnection(file, key, 0, (connection) => {
    migrate(new Store({ folder, manifest, stamp: stampOf(manifestFile(folder)), key, connection, patience: 0 }));
    connection.pragma('journal_mode = WAL');
  });
}

/** Of several processes that race to create a store, one wins and the others withdraw their keys. */
export async function createStore(
  folder: string,
  secrets: Secrets,
  makeSlot: (key: Buffer) => Promise<Slot>,
): Promise<void> {
  const key = newKey();
  const slot = await makeSlot(key);
  const manifest: Manifest = {
    id: newId(),
    database: newDatabaseName(),
    cipher: 'chacha20',
    check: checkOf(key),
    slots: [slot],
  };
  const won = publishStore(folder, manifest, (draft) => createDatabase(draft, manifest, key));
  if (!won) await secrets.remove(slot);
}
