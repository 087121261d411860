import * as z from 'zod/mini';
import { INJECTION_EVENTS, latestInjections } from '../../core/chats/injections.js';
import { LIMITS } from '../../core/limits.js';
import { findMemory } from '../../core/store/memories.js';
import { wholeNumber } from '../../core/validate.js';
import { defineOperation } from '../operation.js';
import { resultSchema } from '../results.js';
import { resultsOf } from '../standing/assess.js';

export const injections = defineOperation({
  summary: 'List what hooks recalled for agents, newest first',
  effect: 'manage',
  input: z.strictObject({
    limit: z.optional(wholeNumber(1, LIMITS.results)),
    session: z.optional(z.string()),
    /** Include prompts for which nothing was recalled. */
    empty: z.optional(z.boolean()),
  }),
  output: () =>
    z.object({
      injections: z.array(
        z.object({
          time: z.string(),
          client: z.string(),
          session: z.string(),
          event: z.enum(INJECTION_EVENTS),
          tokens: z.int(),
          /** Without those that have been forgotten since. */
          results: z.array(resultSchema()),
        }),
      ),
    }),
  async run(workspace, { limit = 10, session, empty = false }) {
    const stores = await workspace.stores();
    const records = stores
      .flatMap((store) => latestInjections(store, { limit, session, empty }))
      .sort((a, b) => Date.parse(b.time) - Date.parse(a.time))
      .slice(0, limit);
    const resolved = records.map(async ({ shown, ...record }) => ({
      ...record,
      results: await resultsOf(
        workspace,
        shown.flatMap((id) => findMemory(stores, id) ?? []),
      ),
    }));
    return { injections: await Promise.all(resolved) };
  },
});
