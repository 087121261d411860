import { statSync } from 'node:fs';
import { lapsedVersions } from '../../core/files/tree.js';
import { backupIsDue, takeBackup } from '../../core/store/backups.js';
import { removeLeftovers } from '../../core/store/leftovers.js';
import { manifestFile } from '../../core/store/manifest.js';
import { selectMemories } from '../../core/store/memories.js';
import { removeMemories } from '../../core/store/remove.js';
import { lapsedSessions } from '../../core/store/sessions.js';
import type { Store } from '../../core/store/store.js';

/** A store that a script makes and throws away needs no backup. */
const NEW_STORE = 10 * 60_000;

export const upkeepIsDue = (store: Store): boolean =>
  Date.now() - statSync(manifestFile(store.folder)).mtimeMs > NEW_STORE && backupIsDue(store);

/** The daily round: ages out what has a stated life, then takes a backup. */
export function runUpkeep(store: Store, now = Date.now()): void {
  store.write(() => {
    for (const session of lapsedSessions(store, now)) {
      removeMemories(store, selectMemories(store, `WHERE m.scope = 'session' AND m.session = ?`, session));
      store.run('DELETE FROM session_use WHERE session = ?', session);
    }
    removeMemories(store, lapsedVersions(store, now));
  });
  removeLeftovers(store);
  takeBackup(store);
}
