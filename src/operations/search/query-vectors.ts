import { codeOf, explain } from '../../core/errors.js';
import { countUnembedded, embedMemories, unembedded, withinPassages } from '../../core/search/embed-memories.js';
import { centred, isSpaceOf, spaceOf, understands } from '../../core/search/vector-space.js';
import type { Store } from '../../core/store/store.js';
import { embedderOf, embedQuery } from '../models/embedder.js';
import { yieldsToRival } from '../models/rival-embedders.js';
import type { Workspace } from '../workspace/workspace.js';
import { spaceFor } from './embed.js';

/** A search embeds what was saved just before it, up to about 100 ms of work, and leaves a backlog to the worker. */
const [RECENT_ROWS, RECENT_PASSAGES] = [64, 40];
const RECENT_TIMEOUT_MS = 3000;
/** An embedder reads little more than this, and a prompt's request is at one of its ends. */
const [QUERY_START, QUERY_END] = [500, 300];

const ends = (text: string): string =>
  text.length > QUERY_START + QUERY_END ? `${text.slice(0, QUERY_START)} ${text.slice(-QUERY_END)}` : text;

async function embedRecent(workspace: Workspace, store: Store, id: string, dimensions: number): Promise<void> {
  const recent = (): ReturnType<typeof unembedded> => {
    const newest = store.value<number>('SELECT max(seq) FROM memories') ?? 0;
    return unembedded(store, newest - RECENT_ROWS, newest + 1, RECENT_PASSAGES);
  };
  if (isSpaceOf(spaceOf(store), id, dimensions) && recent().length === 0) return;
  if (workspace.caller.surface === 'hook' && workspace.settings.embedder !== 'local') return;
  if (await yieldsToRival(workspace, store, id)) return;
  const chosen = await embedderOf(workspace, Math.min(RECENT_TIMEOUT_MS, workspace.settings.embedderTimeoutMs));
  if (chosen.state !== 'ready') return;
  const space = await spaceFor(store, chosen.embedder, dimensions);
  await embedMemories(store, withinPassages(recent(), RECENT_PASSAGES, false), chosen.embedder, space);
  if (countUnembedded(store, id) > 0)
    await (await import('../jobs/enqueue.js')).enqueueJob(workspace, { kind: 'embed', store });
}

interface QueryVectors {
  /** For each store that has vectors of the embedder. */
  vectors: Map<Store, Float32Array>;
  notices: string[];
}

/** When the embedder is missing or fails, there are no vectors and a notice says why. */
export async function queryVectors(
  workspace: Workspace,
  stores: readonly Store[],
  text: string,
): Promise<QueryVectors> {
  const found: QueryVectors = { vectors: new Map(), notices: [] };
  if (stores.length === 0 || !text.trim() || workspace.settings.embedder === 'none') return found;
  const query = ends(text);
  const embedded = await embedQuery(workspace, query);
  if (embedded.state !== 'ready') return { ...found, notices: embedded.state === 'failing' ? [embedded.reason] : [] };
  const { id, vector } = embedded;
  for (const store of stores) {
    await embedRecent(workspace, store, id, vector.length).catch((error: unknown) => {
      if (codeOf(error) === 'store_replaced' || codeOf(error) === 'store_damaged') throw error;
      if (codeOf(error) !== 'store_busy')
        found.notices = [`The newest memories were searched by words only. ${explain(error)}`];
    });
    const space = spaceOf(store);
    if (isSpaceOf(space, id, vector.length) && understands(space, query))
      found.vectors.set(store, centred(vector, space));
  }
  return found;
}
