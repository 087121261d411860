import { cpSync, rmSync } from 'node:fs';
import { sep } from 'node:path';
import { realPathOf, stampOf } from '../disk.js';
import { TacitError } from '../errors.js';
import { backupsFolder } from './backups.js';
import { copyDatabase } from './copy.js';
import { publishStore } from './create.js';
import { noteLeaving, removeLeftovers, removeUnlessOpen } from './leftovers.js';
import { manifestFile, readManifest } from './manifest.js';
import type { Store } from './store.js';

const refusal = (target: string, reason: string): TacitError =>
  new TacitError('conflict', `The store cannot move to ${target}, which ${reason}.`, {
    hint: 'Choose another place with `tacit config set store`.',
  });

/** Removing the old manifest is the commit point: until then the old store is the real one, and a copy is disposable. */
export function moveStore(store: Store, target: string): void {
  const [from, to] = [realPathOf(store.folder), realPathOf(target)];
  // A link, or other capitals, can name the store's own folder, which would pass for a disposable copy.
  if (from === to) return;
  if (to.startsWith(from + sep)) throw refusal(target, 'lies inside it');
  removeLeftovers(store);
  noteLeaving(store);
  store.write(() => {
    if (readManifest(target)?.id === store.manifest.id) rmSync(target, { recursive: true });
    const moved = publishStore(target, store.manifest, (draft, file) => {
      copyDatabase(store, file);
      if (stampOf(backupsFolder(store.folder)))
        cpSync(backupsFolder(store.folder), backupsFolder(draft), { recursive: true });
    });
    if (!moved) throw refusal(target, 'holds something else');
    rmSync(manifestFile(store.folder));
  });
  store.close();
  removeUnlessOpen(store.folder);
}
