// Which commits a store holds, and which it must not take in again.
import { idForRef } from '../memory/ids.js';
import type { StoredMemory } from '../memory/memory.js';
import { selectMemories } from '../store/memories.js';
import type { Store } from '../store/store.js';

/** Those that are neither stored, pruned nor forgotten, in the order given. */
export function unseenCommits(store: Store, shas: readonly string[]): string[] {
  const absent = store.column<string>(
    `SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM memories WHERE ref = value)
     AND value NOT IN (SELECT sha FROM pruned_commits) ORDER BY key`,
    JSON.stringify(shas),
  );
  const forgotten = new Set(store.column<string>('SELECT id FROM tombstones'));
  return forgotten.size ? absent.filter((sha) => !forgotten.has(idForRef(sha))) : absent;
}

export function noteClone(store: Store, clone: string, shas: readonly string[]): void {
  store.run(
    'INSERT OR IGNORE INTO captured_commits SELECT seq, ? FROM memories WHERE ref IN (SELECT value FROM json_each(?))',
    clone,
    JSON.stringify(shas),
  );
}

export const shasFromClone = (store: Store, clone: string): string[] =>
  store.column('SELECT ref FROM memories JOIN captured_commits USING (seq) WHERE clone = ?', clone);

/** Those that came from this clone, or from none that is known, as after an import or a restore. */
export const commitsFromClone = (store: Store, clone: string, shas: readonly string[]): StoredMemory[] =>
  selectMemories(
    store,
    `WHERE m.ref IN (SELECT value FROM json_each(?)) AND +m.kind = 'commit' AND m.author = 'auto'
     AND NOT EXISTS (SELECT 1 FROM captured_commits c WHERE c.seq = m.seq AND c.clone <> ?)`,
    JSON.stringify(shas),
    clone,
  );
