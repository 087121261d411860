import * as z from 'zod/mini';
import { AUTHORS } from '../../core/memory/memory.js';
import { contradictedBy, contradicts, withName } from '../../core/standing/links.js';
import { eventsOf } from '../../core/store/event-queries.js';
import { type Held, newestFirst, replacementsOf } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { defineOperation } from '../operation.js';
import { resultSchema } from '../results.js';
import { resultsOf } from './assess.js';

const LONGEST_CHAIN = 500;

/** All that a memory replaces or is replaced by, at any distance, and what it may have replaced or been replaced by. */
function chainOf(stores: Store[], start: Held): Held[] {
  const found = new Map([[start.memory.id, start]]);
  for (const held of found.values()) {
    const earlier = held.memory.replaces.flatMap((name) => withName(stores, name) ?? []);
    for (const linked of [
      ...earlier,
      ...replacementsOf(stores, held.memory),
      ...(held === start ? [...contradicts(held), ...contradictedBy(held)] : []),
    ]) {
      if (found.size < LONGEST_CHAIN && !found.has(linked.memory.id)) found.set(linked.memory.id, linked);
    }
  }
  return [...found.values()].sort(newestFirst).reverse();
}

export const history = defineOperation({
  summary: 'Show the chain of corrections that a memory belongs to, oldest first, with the votes on each',
  effect: 'read',
  input: z.strictObject({ id: z.string() }),
  output: () =>
    z.object({
      id: z.string(),
      results: z.array(
        z.extend(resultSchema(), {
          events: z.array(z.object({ type: z.string(), time: z.string(), author: z.enum(AUTHORS) })),
        }),
      ),
    }),
  async run(workspace, { id }) {
    const start = await workspace.find(id);
    const chain = chainOf(await workspace.stores(), start);
    const results = (await resultsOf(workspace, chain)).map((result, index) => ({
      ...result,
      events: eventsOf(chain[index]!.store, result.id).map(({ type, time, author }) => ({ type, time, author })),
    }));
    return { id: start.memory.id, results };
  },
});
