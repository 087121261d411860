import * as z from 'zod/mini';
import { JOB_STATES, listJobs, retryJobs } from '../../core/jobs/queue.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { drainJobs } from './drain.js';

const output = () =>
  z.object({
    counts: z.record(z.enum(JOB_STATES), z.int()),
    jobs: z.array(
      z.object({
        id: z.string(),
        kind: z.string(),
        subject: z.string(),
        state: z.enum(JOB_STATES),
        attempts: z.int(),
        /** When a pending job may start, a running job's lease ends, or a finished job finished. */
        time: z.string(),
        note: z.optional(z.string()),
      }),
    ),
  });

type Overview = z.output<ReturnType<typeof output>>;

export async function overviewOfJobs(workspace: Workspace): Promise<Overview> {
  const userStore = await workspace.existingStore('user');
  const jobs = (await workspace.stores())
    .flatMap((store) =>
      listJobs(store).map((job) => ({ ...job, id: `${store === userStore ? 'user' : 'repo'}-${job.id}` })),
    )
    .sort((a, b) => b.due - a.due)
    .map(({ due, note, ...job }) => ({ ...job, time: new Date(due).toISOString(), note: note ?? undefined }));
  const counts = JOB_STATES.map((state) => [state, jobs.filter((job) => job.state === state).length]);
  return { counts: Object.fromEntries(counts) as Overview['counts'], jobs };
}

export const jobs = defineOperation({
  summary: 'Show background work that is pending, running, done or failed',
  effect: 'manage',
  input: z.strictObject({}),
  output,
  run: overviewOfJobs,
});

export const runJobs = defineOperation({
  summary: 'Do the background work that is due; with `retry`, also what has failed or is waiting',
  effect: 'manage',
  input: z.strictObject({ retry: z.optional(z.boolean()) }),
  output: () => z.extend(output(), { failures: z.int() }),
  async run(workspace, { retry }) {
    if (retry) for (const store of await workspace.stores()) retryJobs(store, Date.now());
    let failures = 0;
    await drainJobs(workspace, { onOutcome: ({ error }) => void (error && failures++) });
    return { ...(await overviewOfJobs(workspace)), failures };
  },
});
