import { rewriteMarksOf } from '../history/rewrite-marks.js';
import { idForRef } from '../memory/ids.js';
import type { Memory, StoredMemory, Tombstone } from '../memory/memory.js';
import { isRebuildQuicker, purgeIndexes, rebuildKeywords, unindexMemories } from '../search/indexes.js';
import { retireOutlived } from '../standing/outlived.js';
import { eraseFromBackups } from './backups.js';
import { removeLeftovers } from './leftovers.js';
import { selectMemories } from './memories.js';
import type { Store } from './store.js';
import { takeFromTrash, trashedAt } from './trash.js';

/** Takes memories and their events out of the tables and indexes. They can come back through an import or a capture. */
export function removeMemories(store: Store, memories: readonly StoredMemory[], rebuildFollows = false): void {
  store.write(() => {
    unindexMemories(store, memories, rebuildFollows);
    for (const { seq, id } of memories) {
      store.run('DELETE FROM events WHERE memory = ?', id);
      store.run('DELETE FROM memories WHERE seq = ?', seq);
    }
  });
}

function bury(store: Store, { id, time }: Tombstone): boolean {
  return store.run('INSERT OR IGNORE INTO tombstones VALUES (?, ?)', id, Date.parse(time)).changes > 0;
}

/** A script can make commits in one second with one subject or body. A mark that a remaining one has would shut that out too. */
function marksToBury(store: Store, gone: readonly Memory[]): Set<string> {
  const times = gone.filter(({ kind }) => kind === 'commit').map(({ time }) => time);
  if (times.length === 0) return new Set();
  const sameTime = 'WHERE m.time IN (SELECT value FROM json_each(?))';
  const remaining = [
    ...selectMemories(store, sameTime, JSON.stringify(times.map(Date.parse))),
    ...trashedAt(store, times),
  ];
  return new Set(gone.flatMap(rewriteMarksOf)).difference(new Set(remaining.flatMap(rewriteMarksOf)));
}

/** Leaves tombstones and erases the rest from tables, indexes and the trash. Returns how many tombstones were new, and whether any text went. */
export function eraseRows(store: Store, tombstones: readonly Tombstone[]): { buried: number; erased: boolean } {
  return store.write(() => {
    const ids = JSON.stringify(tombstones.map(({ id }) => id));
    const memories = selectMemories(store, 'WHERE m.id IN (SELECT value FROM json_each(?))', ids);
    const buried = tombstones.filter((tombstone) => bury(store, tombstone)).length;
    const gone = [...memories, ...takeFromTrash(store, ids)];
    retireOutlived(store, gone);
    const rebuild = isRebuildQuicker(store, memories.length);
    removeMemories(store, memories, rebuild);
    store.run('DELETE FROM events WHERE memory IN (SELECT value FROM json_each(?))', ids);
    // The source may offer the record again under its ref alone, and git a commit under another sha.
    const time = new Date().toISOString();
    for (const { ref, scope } of gone) if (ref) bury(store, { id: idForRef(ref, scope), time });
    for (const id of marksToBury(store, gone)) bury(store, { id, time });
    const erased = gone.length > 0;
    if (rebuild) rebuildKeywords(store);
    else if (erased) purgeIndexes(store);
    return { buried, erased };
  });
}

/** Forgets for good, down to free pages, the write-ahead log and backups. Call it outside any `write`. Returns how many tombstones were new. */
export function eraseMemories(store: Store, tombstones: readonly Tombstone[]): number {
  if (!tombstones.length) return 0;
  const { buried, erased } = eraseRows(store, tombstones);
  if (buried || erased) eraseFromBackups(store, (backup) => eraseRows(backup, tombstones));
  if (erased) {
    removeLeftovers(store);
    store.emptyLog();
  }
  return buried;
}
