import { statSync } from 'node:fs';
import { join } from 'node:path';
import { stampOf } from '../disk.js';
import { TacitError } from '../errors.js';
import { type Secrets, unlock } from '../keys/slots.js';
import { openConnection, whenFree } from './connection.js';
import { manifestFile, readManifest } from './manifest.js';
import { formatOf, migrate } from './schema.js';
import { asDamage, damagedStore, type OpenedStore, Store } from './store.js';

/** Opens a database whose key is known, and brings it to the current format. */
export function openDatabase(opening: Omit<OpenedStore, 'connection'>): Store {
  const { folder, manifest, key, patience } = opening;
  const file = join(folder, manifest.database);
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  // SQLite would take an empty file for a new database, and delete the log beside it.
  if (!size) throw damagedStore(folder, `${manifest.database} is ${size === 0 ? 'empty' : 'missing'}`);
  let store: Store | undefined;
  try {
    const opened = (store = new Store({ ...opening, connection: openConnection(file, key, patience) }));
    if (whenFree(patience, () => formatOf(opened)) === 0) throw damagedStore(folder, 'it has no tables');
    migrate(opened);
    return opened;
  } catch (error) {
    store?.close();
    throw asDamage(folder, error);
  }
}

export async function openStore(folder: string, secrets: Secrets, patience: number): Promise<Store> {
  const stamp = stampOf(manifestFile(folder));
  try {
    const manifest = readManifest(folder);
    if (!manifest) {
      throw new TacitError('store_missing', `There should be a store in ${folder}, but its store.json is missing.`, {
        hint: 'Put it back or connect its drive. `tacit doctor --recover` uses a backup; `tacit destroy` starts afresh.',
      });
    }
    return openDatabase({
      folder,
      manifest,
      stamp,
      key: await unlock(manifest.slots, manifest.check, secrets),
      patience,
    });
  } catch (error) {
    if (stampOf(manifestFile(folder)) === stamp) throw error;
    throw new TacitError('store_replaced', 'The store was moved or rekeyed just now.', {
      hint: 'Try again.',
      cause: error,
    });
  }
}
