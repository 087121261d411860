import { existsSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { findFolders } from '../../../adapters/folders.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { indent, table } from '../format.js';

const DONE_SHOWN = 5;
const WORKER_NICENESS = 10;

function formatJobs({ counts, jobs }: OutputOf<'jobs'>): string {
  const done = jobs.filter(({ state }) => state === 'done').slice(0, DONE_SHOWN);
  const rows = [...jobs.filter(({ state }) => state !== 'done'), ...done].map(
    ({ state, kind, subject, time, note }) => [
      state,
      `${kind} ${subject.slice(0, 12)}`,
      state === 'running' ? '' : `${state === 'pending' ? 'due ' : ''}${new Date(time).toLocaleString()}`,
      note ?? '',
    ],
  );
  const totals = Object.entries(counts).map(([state, count]) => `${count} ${state}`);
  return `${totals.join(', ')}\n${indent(table(rows))}`.trimEnd();
}

const runCommand = (verb: 'run' | 'retry', summary: string) =>
  defineCommand({
    summary,
    examples: [`jobs ${verb}`],
    async run({ terminal, call }) {
      const outcome = await call('runJobs', { retry: verb === 'retry' });
      terminal.show(outcome, () => formatJobs(outcome));
      return outcome.failures ? 1 : 0;
    },
  });

export const commands: Commands = {
  jobs: defineCommand({
    summary: 'Show background work: pending, running, done and failed',
    examples: ['jobs'],
    async run({ terminal, call }) {
      const overview = await call('jobs', {});
      terminal.show(overview, () => formatJobs(overview));
    },
  }),
  'jobs run': runCommand('run', 'Do the jobs that are due, here and now'),
  'jobs retry': runCommand('retry', 'Do every failed or waiting job now'),
  'jobs work': defineCommand({
    summary: 'Do the jobs that are due, at low priority',
    hidden: true,
    examples: ['jobs work'],
    async run({ workspace }) {
      // A script may have removed its scratch home by now, and opening it would bring it back.
      if (!existsSync(findFolders(process.env).data)) return;
      if (getPriority() < WORKER_NICENESS) setPriority(WORKER_NICENESS);
      await (await import('../../../operations/jobs/drain.js')).drainJobs(await workspace());
    },
  }),
};
