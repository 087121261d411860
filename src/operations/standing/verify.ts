import * as z from 'zod/mini';
import { FACT_KINDS } from '../../core/standing/expiry.js';
import { CONCERNS } from '../../core/standing/standing.js';
import { type Held, newestFirst, selectHeld } from '../../core/store/memories.js';
import { isoTime, wholeNumber } from '../../core/validate.js';
import { defineOperation } from '../operation.js';
import { type Result, resultSchema } from '../results.js';
import { projectPath } from '../workspace/paths.js';
import type { Workspace } from '../workspace/workspace.js';
import { resultsOf, withCodeIn } from './assess.js';

const CITED = 'SELECT seq FROM cited_files';
const REPORTED = `SELECT seq FROM memories WHERE id IN (SELECT memory FROM events WHERE type = 'outdated')`;
const RIVALS = `SELECT seq FROM replacements WHERE target IN (SELECT target FROM replacements GROUP BY target HAVING count(*) > 1)`;
const CONTRADICTED = 'SELECT earlier FROM contradictions';
const AGEING = `SELECT seq FROM memories WHERE kind IN ('${FACT_KINDS.join("', '")}') AND author IN ('agent', 'auto')`;

async function among(workspace: Workspace, selections: string[]): Promise<Held[]> {
  const visible = `(m.scope <> 'session' OR m.session IS ?)`;
  const clauses = `WHERE m.seq IN (${selections.join(' UNION ')}) AND ${visible}`;
  return selectHeld(await workspace.stores(), clauses, workspace.caller.session ?? null).sort(newestFirst);
}

const urgency = ({ concerns }: Result): number => CONCERNS.indexOf(concerns[0]!);
const mostPressingFirst = (results: Result[]): Result[] =>
  results.filter(({ concerns }) => concerns.length > 0).sort((a, b) => urgency(a) - urgency(b));

export const verify = defineOperation({
  summary: 'Check every citation against the work tree',
  effect: 'read',
  input: z.strictObject({}),
  output: () =>
    z.object({
      /** Every memory that has citations. */
      results: z.array(resultSchema()),
      /** The memories whose code changed or is gone, that were reported outdated, or that conflict. */
      attention: z.array(resultSchema()),
    }),
  async run(workspace) {
    const all = await resultsOf(workspace, await among(workspace, [CITED, REPORTED, RIVALS]), Date.now(), {
      thorough: true,
    });
    return {
      results: all.filter(({ citations }) => citations.length > 0),
      attention: mostPressingFirst(all).filter((result) => urgency(result) <= CONCERNS.indexOf('changed')),
    };
  },
});

export const review = defineOperation({
  summary: 'List the memories that a person should look at, the most pressing first',
  effect: 'manage',
  input: z.strictObject({
    /** Include facts that have merely expired. */
    expired: z.optional(z.boolean()),
    limit: z._default(wholeNumber(1, 10_000), 200),
    now: z.optional(isoTime),
  }),
  output: () => z.object({ results: z.array(resultSchema()), total: z.int() }),
  async run(workspace, { expired, limit, now }) {
    const held = await among(workspace, [CITED, REPORTED, RIVALS, CONTRADICTED, ...(expired ? [AGEING] : [])]);
    const all = await resultsOf(workspace, held, now ? Date.parse(now) : undefined, { thorough: true });
    const queue = mostPressingFirst(all).filter(({ concerns }) => expired || concerns[0] !== 'expired');
    return { results: queue.slice(0, limit), total: queue.length };
  },
});

export const citing = defineOperation({
  summary: 'List the current memories that cite a file, with the lines where their code is now',
  effect: 'read',
  input: z.strictObject({ path: z.string() }),
  output: () => z.object({ path: z.string(), results: z.array(resultSchema()) }),
  async run(workspace, input) {
    const path = projectPath(workspace, input.path);
    // Every citation is checked, because code may have moved here since the last time.
    const held = await withCodeIn(workspace, path, await among(workspace, [CITED]));
    return { path, results: (await resultsOf(workspace, held)).filter(({ status }) => status !== 'superseded') };
  },
});
