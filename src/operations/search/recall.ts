import * as z from 'zod/mini';
import { LIMITS } from '../../core/limits.js';
import { NEARLY_THE_SAME, withoutCopies } from '../../core/search/copies.js';
import { answersAmong } from '../../core/search/gate.js';
import { isoTime, wholeNumber } from '../../core/validate.js';
import { filterFields, toFilters } from '../filters.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { deliver, type FoundResult, foundSchema } from './found.js';
import { type Question, retrieve, withStanding } from './retrieve.js';

/** How many more memories have their standing checked than are shown, since it may change their order. */
const SPARE_CHECKED = 2;
const DEEPEST = 400;

export async function answer(
  workspace: Workspace,
  { limit, explain, ...question }: Question & { limit: number; explain?: boolean },
): Promise<{ results: FoundResult[]; notices: string[] }> {
  const { find, notices } = await retrieve(workspace, question);
  const { candidates } = workspace.settings;
  for (let depth = limit + candidates; ; depth *= 4) {
    const { hits, rarities } = find(depth);
    const answers = answersAmong(hits);
    const distinct = withoutCopies(answers, limit + SPARE_CHECKED, NEARLY_THE_SAME);
    const crowdedByCopies = distinct.length < limit && answers.length - distinct.length >= candidates / 2;
    if (crowdedByCopies && hits.length >= depth && depth < DEEPEST) continue;
    const ranked = await withStanding(workspace, distinct, question.now);
    return { results: deliver(ranked.slice(0, limit), rarities, explain), notices };
  }
}

export const recall = defineOperation({
  summary: 'Answer a question from memory',
  effect: 'read',
  input: z.strictObject({
    query: z.string(),
    limit: z.optional(wholeNumber(1, LIMITS.results)),
    now: z.optional(isoTime),
    explain: z.optional(z.boolean()),
    ...filterFields,
  }),
  output: () => z.object({ results: z.array(foundSchema()), notices: z.array(z.string()) }),
  run: (workspace, input) =>
    answer(workspace, {
      query: input.query,
      limit: input.limit ?? workspace.settings.maxResults,
      now: input.now ? Date.parse(input.now) : undefined,
      explain: input.explain,
      filters: toFilters(workspace, input),
    }),
});
