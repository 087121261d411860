import type { Embedder } from '../../core/embedding/embedder.js';
import { countUnembedded, embedMemories, unembedded, withinPassages } from '../../core/search/embed-memories.js';
import { enterSpace, isSpaceOf, measureSpace, spaceOf, type VectorSpace } from '../../core/search/vector-space.js';
import type { Store } from '../../core/store/store.js';
import { noteDisplaced, yieldsToRival } from '../models/rival-embedders.js';
import type { Workspace } from '../workspace/workspace.js';

/** Each batch is committed, so an interrupted run loses a second of work at most. */
const BATCH = 128;

/** Readies a store for an embedder's vectors. */
export async function spaceFor(store: Store, embedder: Embedder, dimensions: number): Promise<VectorSpace> {
  const known = spaceOf(store);
  if (isSpaceOf(known, embedder.id, dimensions)) return known;
  const space = await measureSpace(embedder);
  noteDisplaced(store);
  enterSpace(store, space);
  return space;
}

async function embedAll(workspace: Workspace, embedder: Embedder, signal?: AbortSignal): Promise<number> {
  const stores: Store[] = [];
  for (const store of await workspace.stores())
    if (!(await yieldsToRival(workspace, store, embedder.id))) stores.unshift(store);
  const total = stores.reduce((sum, store) => sum + countUnembedded(store, embedder.id), 0);
  if (total === 0) return 0;
  const dimensions = (await embedder.embed(['Tacit']))[0]!.length;
  let done = 0;
  for (const store of stores) {
    // A pass runs from the newest row down, so what is saved meanwhile takes another.
    while (countUnembedded(store, embedder.id) > 0) {
      const space = await spaceFor(store, embedder, dimensions);
      for (let before = Number.MAX_SAFE_INTEGER; ;) {
        const batch = withinPassages(unembedded(store, 0, before, BATCH), BATCH, true);
        if (batch.length === 0) break;
        // Another process has chosen another embedder since: the two must not keep undoing each other's work.
        if (signal?.aborted || !(await embedMemories(store, batch, embedder, space))) return done;
        before = batch.at(-1)!.seq;
        done += batch.length;
        workspace.progress({ label: 'Embedding memories', done, total: Math.max(done, total) });
      }
    }
  }
  return done;
}

/** Embeds every memory that has no vectors of this embedder, newest first. Returns how many there were. */
export function embedPending(workspace: Workspace, embedder: Embedder, signal?: AbortSignal): Promise<number> {
  // One run at a time, or `index` and a background job would each embed the same memories.
  const queue = workspace.keep(embedPending, () => ({ last: Promise.resolve(0) }));
  const run = (): Promise<number> => embedAll(workspace, embedder, signal);
  return (queue.last = queue.last.then(run, run));
}
