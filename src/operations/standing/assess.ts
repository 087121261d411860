import { shortId } from '../../core/memory/ids.js';
import { eventsOf, isPinned } from '../../core/store/event-queries.js';
import { type Held, portable, replacementsOf } from '../../core/store/memories.js';
import type { Result } from '../results.js';
import type { Workspace } from '../workspace/workspace.js';

export interface Assessed {
  result: Result;
  /** Multiplies the memory's score. */
  weight: number;
  /** Whether it may be offered without being asked for. */
  volunteer: boolean;
}

/** Gives each memory its standing, in the order given. Every result on every surface comes from here. */
export async function assess(workspace: Workspace, held: readonly Held[], _now = Date.now()): Promise<Assessed[]> {
  const stores = await workspace.stores();
  return held.map(({ store, memory }) => {
    const replacedBy = replacementsOf(stores, memory).map((later) => later.memory.id);
    const status = replacedBy.length ? 'superseded' : memory.status;
    const pinned = isPinned(eventsOf(store, memory.id));
    const labels = [...(pinned ? ['pinned'] : []), ...replacedBy.map((id) => `replaced by ${shortId(id)}`)];
    const result = { ...portable(memory), ref: memory.ref ?? null, status, citations: [], pinned, replacedBy, labels };
    return { result, weight: 1, volunteer: status !== 'superseded' };
  });
}

export async function resultsOf(workspace: Workspace, held: readonly Held[], now?: number): Promise<Result[]> {
  return (await assess(workspace, held, now)).map(({ result }) => result);
}
