import type { Store } from '../../core/store/store.js';
import { limitOldGeneration } from '../heap.js';
import type { Workspace } from '../workspace/workspace.js';

/** Every batch rewrites much the same index pages, so they stay cached and the log is moved into the file less often. */
const PRAGMAS = { wal_autocheckpoint: 32_000, cache_size: -40_960 };

/** Runs a long series of large writes. */
export async function inBulk<T>({ caller }: Workspace, store: Store, work: () => Promise<T>): Promise<T> {
  if (caller.surface === 'cli') await limitOldGeneration();
  const usual = Object.keys(PRAGMAS).map((name): [string, number] => [
    name,
    store.connection.pragma(name, { simple: true }) as number,
  ]);
  const apply = (values: [string, number][]): void =>
    values.forEach(([name, value]) => store.connection.pragma(`${name} = ${value}`));
  apply(Object.entries(PRAGMAS));
  try {
    return await work();
  } finally {
    if (store.connection.open) apply(usual);
  }
}
