import { cpSync, rmSync } from 'node:fs';
import { stampOf } from '../disk.js';
import { TacitError } from '../errors.js';
import { backupsFolder } from './backups.js';
import { copyDatabase } from './copy.js';
import { publishStore } from './create.js';
import { manifestFile, readManifest } from './manifest.js';
import type { Store } from './store.js';

/** Removing the old manifest is the commit point: until then the old store is the real one, and a copy is disposable. */
export function moveStore(store: Store, target: string): void {
  store.write(() => {
    if (readManifest(target)?.id === store.manifest.id) rmSync(target, { recursive: true });
    const moved = publishStore(target, store.manifest, (draft, file) => {
      copyDatabase(store, file);
      if (stampOf(backupsFolder(store.folder)))
        cpSync(backupsFolder(store.folder), backupsFolder(draft), { recursive: true });
    });
    if (!moved) {
      throw new TacitError('conflict', `The store cannot move to ${target}, which holds something else.`, {
        hint: 'Choose another place with `tacit config set store`.',
      });
    }
    rmSync(manifestFile(store.folder));
  });
  store.close();
  rmSync(store.folder, { recursive: true, force: true });
}
