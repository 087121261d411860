import { damagedStore, type Store } from './store.js';

/** Reads and authenticates every page in use, and compares each table with its indexes. */
export function checkIntegrity(store: Store): void {
  const verdict = store.value<string>('PRAGMA integrity_check(1)')!;
  if (verdict !== 'ok') throw damagedStore(store.folder);
}
