// A crash can leave an old copy of a store behind, and so can Windows, which keeps a file that another process has open.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../errors.js';
import { DATABASE_NAME, manifestFile } from './manifest.js';
import type { Store } from './store.js';

/** What is refused now is left to `removeLeftovers`. */
export function unlessOpen(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!['EBUSY', 'EPERM', 'ENOTEMPTY'].includes(codeOf(error) ?? '')) throw error;
  }
}

export const removeUnlessOpen = (path: string): void =>
  unlessOpen(() => rmSync(path, { recursive: true, force: true }));

interface Place {
  folder: string;
  database: string;
}

/** The database's random name shows that the folder is still the one that this store left. */
const formerPlaces = (store: Store): Place[] =>
  (store.state<Place[]>('formerPlaces') ?? []).filter(
    ({ folder, database }) => existsSync(join(folder, database)) && !existsSync(manifestFile(folder)),
  );

export function noteLeaving(store: Store): void {
  store.setState('formerPlaces', [...formerPlaces(store), { folder: store.folder, database: store.manifest.database }]);
}

/** Removes the databases that a rotation or a recovery retired, and the folders that a move left. */
export function removeLeftovers(store: Store): void {
  store.write(() => {
    for (const name of readdirSync(store.folder))
      if (DATABASE_NAME.test(name) && !name.startsWith(store.manifest.database))
        removeUnlessOpen(join(store.folder, name));
    for (const { folder } of formerPlaces(store)) removeUnlessOpen(folder);
  });
}
