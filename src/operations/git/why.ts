import * as z from 'zod/mini';
import { readCommits } from '../../adapters/git/history.js';
import type { Lines } from '../../core/citations/source.js';
import { commitRecord } from '../../core/history/commit.js';
import { LIMITS } from '../../core/limits.js';
import { prepareMemory } from '../../core/memory/record.js';
import { filterCondition } from '../../core/search/filters.js';
import { type Held, IS_CURRENT, selectHeld } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { NOTE_TAGS } from '../../core/tasks/task.js';
import { wholeNumber } from '../../core/validate.js';
import { defineOperation } from '../operation.js';
import { type Result, resultSchema } from '../results.js';
import { resultsOf } from '../standing/assess.js';
import type { Workspace } from '../workspace/workspace.js';
import { catchUp } from './catch-up.js';
import { parseTarget, type Traced, traceTarget } from './trace-target.js';

const buildCommit = () =>
  z.object({
    sha: z.string(),
    time: z.string(),
    author: z.string(),
    text: z.string(),
    /** Its memory, if it has been captured. */
    memory: z.optional(resultSchema()),
  });

/** Enough that memories about other lines of the file do not crowd out those about these. */
const CANDIDATES = 200;

/** A commit that was never captured is read from git, and masked as it would be when saved. */
async function describeCommits(
  workspace: Workspace,
  stores: Store[],
  { repository, shas }: Traced,
): Promise<z.output<ReturnType<typeof buildCommit>>[]> {
  const held = selectHeld(stores, 'WHERE m.ref IN (SELECT value FROM json_each(?))', JSON.stringify(shas));
  const memories = await resultsOf(workspace, held);
  return (repository ? await readCommits(repository, shas) : []).map((commit) => {
    const { sha, time, author } = commit;
    const memory = memories.find(({ ref }) => ref === sha);
    return { sha, time, author, memory, text: (memory ?? prepareMemory(commitRecord(commit), 'auto')).text };
  });
}

/** What names the file under any of its names, then what belongs to the tasks of its commits. */
function linkedTo(workspace: Workspace, stores: Store[], kinds: string, { names, shas }: Traced): Held[] {
  const { session } = workspace.caller;
  const select = ({ sql, values }: { sql: string; values: unknown[] }): Held[] =>
    selectHeld(
      stores,
      `WHERE ${sql} AND ${kinds} AND ${IS_CURRENT} ORDER BY m.time DESC, m.seq DESC LIMIT ${CANDIDATES}`,
      ...values,
    );
  const tasks = 'SELECT task FROM memories WHERE ref IN (SELECT value FROM json_each(@shas))';
  const { sql, values } = filterCondition({ session });
  const ofTasks = {
    sql: `${sql} AND (m.task IN (${tasks}) OR m.id IN (${tasks}))`,
    values: [...values, { shas: JSON.stringify(shas) }],
  };
  const all = [...names.flatMap((file) => select(filterCondition({ file, session }))), ...select(ofTasks)].filter(
    ({ memory }) => !memory.tags.includes(NOTE_TAGS.next),
  );
  return [...new Map(all.map((held) => [held.memory.id, held])).values()];
}

/** Those that cite the lines come first, and those that cite only other lines of the file are left out. */
function nearLines(results: Result[], path: string, lines?: Lines): Result[] {
  if (!lines) return results;
  const cited = ({ citations }: Result) => citations.filter((place) => place.path === path && !place.wholeFile);
  const covers = (result: Result): boolean =>
    cited(result).some(({ start, end }) => start <= lines.end && end >= lines.start);
  return [...results.filter(covers), ...results.filter((result) => !cited(result).length)];
}

export const why = defineOperation({
  summary: 'Find the commits, decisions and conversations behind a file or some of its lines, following renames',
  effect: 'read',
  input: z.strictObject({
    /** `path`, `path:line`, `path:start-end` or `path#symbol`. */
    target: z.string().check(z.maxLength(LIMITS.nameLength), z.regex(/^[^\0]+$/, 'expected a path')),
    limit: z._default(wholeNumber(1, LIMITS.results), 10),
  }),
  output: () =>
    z.object({
      path: z.string(),
      formerPaths: z.array(z.string()),
      commits: z.array(buildCommit()),
      /** How many earlier commits were left out. */
      moreCommits: z.int(),
      decisions: z.array(resultSchema()),
      conversations: z.array(resultSchema()),
    }),
  async run(workspace, { target, limit }) {
    const { path, lines } = parseTarget(workspace, target);
    const [traced] = await Promise.all([traceTarget(workspace, { path, lines }), catchUp(workspace)]);
    const store = await workspace.existingStore('repo');
    const stores = store ? [store] : [];
    const linked = async (kinds: string): Promise<Result[]> =>
      nearLines(await resultsOf(workspace, linkedTo(workspace, stores, kinds, traced)), path, lines).slice(0, limit);
    return {
      path,
      formerPaths: traced.names.slice(1),
      commits: await describeCommits(workspace, stores, { ...traced, shas: traced.shas.slice(0, limit) }),
      moreCommits: Math.max(0, traced.shas.length - limit),
      decisions: await linked(`m.kind NOT IN ('commit', 'turn', 'summary')`),
      conversations: await linked(`m.kind IN ('turn', 'summary')`),
    };
  },
});
