import * as vscode from 'vscode';
import { DAY } from '../../../src/core/time.js';
import type { Pulse } from '../../../src/surfaces/editor/pulse.js';
import { inform, warn } from '../prompts.js';
import { run } from '../run.js';
import type { Tacit } from '../tacit.js';

type Job = Pulse['jobs'][number];

const NAMES: Record<string, string> = {
  summarize: 'Summarizing a conversation',
  embed: 'Indexing memories',
  capture: 'Taking in commits',
  sync: 'Syncing with the team',
  upkeep: 'The daily backup',
};

export const jobName = ({ kind }: Job): string => NAMES[kind] ?? `Background work (${kind})`;

/** Whichever process did the work, a hook's worker included. */
export function announceJobs({ monitor }: Tacit): vscode.Disposable {
  const since = new Date().toISOString();
  // Work may have failed while no window was open.
  const failedSince = new Date(Date.now() - DAY).toISOString();
  const announced = new Set<string>();
  /** By kind of job, so that retries which fail in the same way are announced once. */
  const failures = new Map<string, string>();

  function finished(job: Job, wanted: boolean): void {
    failures.delete(job.kind);
    if (!wanted) return;
    // Indexing follows every save, which is too often for a notification.
    if (job.kind !== 'summarize') return void vscode.window.setStatusBarMessage(`$(check) ${jobName(job)}: done`, 4000);
    inform('Tacit summarized a conversation.', { 'Show Memories': () => run('showMemories') });
  }

  function failed(job: Job, note: string): void {
    if (failures.get(job.kind) === note) return;
    failures.set(job.kind, note);
    warn(`${jobName(job)} failed. ${note}`, { 'Show Operations': () => run('showJobs') });
  }

  return monitor.onDidChange((folder) => {
    const { pulse } = monitor.stateOf(folder);
    for (const job of pulse?.jobs ?? []) {
      const attempt = `${job.id} ${job.time}`;
      const isOld = job.time < (job.state === 'failed' ? failedSince : since);
      if (job.state === 'running' || isOld || announced.has(attempt)) continue;
      announced.add(attempt);
      if (job.state === 'done') finished(job, pulse!.settings.notifications);
      else if (job.note && job.attempts > 0) failed(job, job.note);
    }
  });
}
