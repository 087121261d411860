import type { Store } from '../../core/store/store.js';
import type { Workspace } from '../workspace/workspace.js';

const LOG_PAGES = 32_000;

/** Runs a long series of large writes. */
export async function inBulk<T>({ caller }: Workspace, store: Store, work: () => Promise<T>): Promise<T> {
  // Left alone, V8 lets the heap grow to four times what is alive. A host's process is not ours to tune.
  if (caller.surface === 'cli') (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30');
  // Every batch rewrites much the same index pages, so the log is moved into the file less often.
  const usual = store.value<number>('PRAGMA wal_autocheckpoint')!;
  store.connection.pragma(`wal_autocheckpoint = ${LOG_PAGES}`);
  try {
    return await work();
  } finally {
    if (store.connection.open) store.connection.pragma(`wal_autocheckpoint = ${usual}`);
  }
}
