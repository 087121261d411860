import * as z from 'zod/mini';
import { isFollowed } from '../../core/history/cursor.js';
import { filterCondition } from '../../core/search/filters.js';
import { type Held, IS_CURRENT, newestFirst, selectHeld } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { NOTE_TAGS } from '../../core/tasks/task.js';
import { wholeNumber } from '../../core/validate.js';
import { catchUp } from '../git/catch-up.js';
import { defineOperation } from '../operation.js';
import { type Result, resultSchema } from '../results.js';
import { resultsOf } from '../standing/assess.js';
import type { Workspace } from '../workspace/workspace.js';
import { activeTaskId } from './active.js';
import { findTask, taskSchema, toTask } from './tasks.js';

const IS_NOTE = `EXISTS (SELECT 1 FROM json_each(m.tags) WHERE value IN ('${Object.values(NOTE_TAGS).join("', '")}'))`;

/** The newest of a task's current memories that meet a condition, newest first. */
function ofTask(workspace: Workspace, store: Store, task: string, condition: string, limit: number): Held[] {
  const { sql, values } = filterCondition({ session: workspace.caller.session });
  const newest = `SELECT seq FROM memories m WHERE m.task = ? AND ${condition} AND ${IS_CURRENT} AND ${sql}
    ORDER BY m.time DESC, m.seq DESC LIMIT ?`;
  // Only the rows that are kept get read in full.
  return selectHeld([store], `WHERE m.seq IN (${newest})`, task, ...values, limit).sort(newestFirst);
}

export const notesOf = (workspace: Workspace, { store, memory }: Held, limit: number): Held[] =>
  ofTask(workspace, store, memory.id, IS_NOTE, limit);

export const isNextStep = ({ tags }: Pick<Result, 'tags'>): boolean => tags.includes(NOTE_TAGS.next);

/** In the machine's time zone. */
function dayOf({ time }: Result): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const showTask = defineOperation({
  summary: 'Show a task with its notes, and its commits, memories and conversations by day',
  effect: 'read',
  input: z.strictObject({ id: z.optional(z.string()), limit: z._default(wholeNumber(1, 1000), 200) }),
  output: () => {
    const results = z.array(resultSchema());
    const conversations = z.array(z.object({ session: z.optional(z.string()), results }));
    return z.object({
      task: taskSchema(),
      notes: results,
      nextSteps: results,
      days: z.array(z.object({ day: z.string(), conversations })),
      /** Whether earlier notes or work were left out. */
      more: z.boolean(),
      notices: z.array(z.string()),
    });
  },
  async run(workspace, { id, limit }) {
    await catchUp(workspace);
    const held = await findTask(workspace, id);
    const found = [
      notesOf(workspace, held, limit + 1),
      ofTask(workspace, held.store, held.memory.id, `NOT ${IS_NOTE}`, limit + 1),
    ];
    const [notes = [], work = []] = await Promise.all(
      found.map((some) => resultsOf(workspace, some.slice(0, limit).reverse())),
    );
    return {
      task: toTask(held, await activeTaskId(workspace)),
      notes: notes.filter((note) => !isNextStep(note)),
      nextSteps: notes.filter(isNextStep),
      days: [...Map.groupBy(work, dayOf)].map(([day, ofDay]) => ({
        day,
        conversations: [...Map.groupBy(ofDay, ({ session }) => session)].map(([session, results]) => ({
          session,
          results,
        })),
      })),
      more: found.some((some) => some.length > limit),
      notices:
        workspace.project?.repository && !isFollowed(held.store)
          ? ['Commits show here once `tacit capture` has been run.']
          : [],
    };
  },
});
