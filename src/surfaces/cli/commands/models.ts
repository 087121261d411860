import { existsSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { findFolders } from '../../../adapters/folders.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { indent, table } from '../format.js';
import type { Terminal } from '../terminal.js';

const DONE_SHOWN = 5;
const WORKER_NICENESS = 10;
const LONGEST_KEY = 8192;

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

/** Never an argument, which shell history and other users could see. */
async function readKey(terminal: Terminal): Promise<string> {
  if (terminal.hasPipedInput) return terminal.readInput(LONGEST_KEY);
  terminal.note('Paste the API key, which will not be shown, and press Enter.');
  // Without an output, the reader echoes nothing.
  const reader = (await import('node:readline')).createInterface({ input: process.stdin, terminal: true });
  return new Promise<string>((resolve) => reader.once('line', resolve).once('close', () => resolve(''))).finally(() =>
    reader.close(),
  );
}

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
  'model fetch': defineCommand({
    summary: 'Fetch the local embedding model and its runtime, or repair them',
    options: { from: { type: 'string', value: 'folder', description: 'Take the files from this folder' } },
    examples: ['model fetch'],
    async run({ options, terminal, call }) {
      const outcome = await call('fetchModel', { from: options.from });
      const { model, fetched, folder, runtime } = outcome;
      terminal.show(
        outcome,
        () => `${model} is ${fetched ? 'now' : 'already'} in ${folder}, with the ${runtime} runtime.`,
      );
    },
  }),
  'model key': defineCommand({
    summary: "Keep a provider's API key, typed or piped in, in the encrypted user store",
    args: '<summarizer|embedder>',
    options: { remove: { type: 'boolean', description: 'Remove the stored key' } },
    examples: ['model key summarizer'],
    async run({ args: [role], options, terminal, call }) {
      const outcome = await call('setApiKey', { role: role!, key: options.remove ? null : await readKey(terminal) });
      terminal.show(outcome, () => `${outcome.stored ? 'Stored' : 'Removed'} the key for ${outcome.server}.`);
    },
  }),
};
