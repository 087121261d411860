import * as z from 'zod/mini';
import { checkSize, LIMITS } from '../../core/limits.js';
import { searchKeywords } from '../../core/search/keywords.js';
import { isoTime, wholeNumber } from '../../core/validate.js';
import { filterFields, toFilters } from '../filters.js';
import { defineOperation } from '../operation.js';
import { resultSchema } from '../results.js';
import { resultsOf } from '../standing/assess.js';

export const recall = defineOperation({
  summary: 'Answer a question from memory',
  effect: 'read',
  input: z.strictObject({
    query: z.string(),
    limit: z.optional(wholeNumber(1, LIMITS.results)),
    now: z.optional(isoTime),
    ...filterFields,
  }),
  output: () => z.object({ results: z.array(resultSchema()), notices: z.array(z.string()) }),
  async run(workspace, input) {
    checkSize('The query', input.query, LIMITS.queryBytes);
    const limit = input.limit ?? workspace.settings.maxResults;
    const filters = toFilters(workspace, input);
    const hits = (await workspace.stores()).flatMap((store) => searchKeywords(store, input.query, filters, limit));
    return { results: await resultsOf(workspace, hits.sort((a, b) => b.score - a.score).slice(0, limit)), notices: [] };
  },
});
