import * as z from 'zod/mini';
import { filterCondition } from '../../core/search/filters.js';
import { IS_PINNED } from '../../core/store/event-queries.js';
import { IS_CURRENT, memoriesAt } from '../../core/store/memories.js';
import { wholeNumber } from '../../core/validate.js';
import { filterFields, toFilters } from '../filters.js';
import { catchUp } from '../git/catch-up.js';
import { defineOperation } from '../operation.js';
import { resultSchema } from '../results.js';
import { resultsOf } from '../standing/assess.js';

export const show = defineOperation({
  summary: 'Show one memory in full',
  effect: 'read',
  input: z.strictObject({ id: z.string() }),
  output: resultSchema,
  run: async (workspace, { id }) => (await resultsOf(workspace, [await workspace.find(id)]))[0]!,
});

export const list = defineOperation({
  summary: 'List memories, newest first',
  effect: 'read',
  input: z.strictObject({
    ...filterFields,
    pinned: z.optional(z.boolean()),
    /** Include memories that were replaced. */
    all: z.optional(z.boolean()),
    limit: z._default(wholeNumber(1, 1000), 20),
    offset: z._default(wholeNumber(0, 1e9), 0),
  }),
  output: () => z.object({ results: z.array(resultSchema()), more: z.boolean() }),
  async run(workspace, { pinned, all, limit, offset, ...filters }) {
    await catchUp(workspace);
    const { sql, values } = filterCondition(toFilters(workspace, filters));
    const conditions = [sql, ...(pinned ? [IS_PINNED] : []), ...(all ? [] : [IS_CURRENT])].join(' AND ');
    const newest = `SELECT seq, time FROM memories m WHERE ${conditions} ORDER BY time DESC, seq DESC LIMIT ?`;
    const rows = (await workspace.stores())
      .flatMap((store) =>
        store
          .all<{ seq: number; time: number }>(newest, ...values, offset + limit + 1)
          .map((row) => ({ store, ...row })),
      )
      .sort((a, b) => b.time - a.time);
    const page = rows
      .slice(offset, offset + limit)
      .flatMap(({ store, seq }) => memoriesAt(store, [seq]).map((memory) => ({ store, memory })));
    return { results: await resultsOf(workspace, page), more: rows.length > offset + limit };
  },
});
