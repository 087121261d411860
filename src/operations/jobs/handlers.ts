import type { Store } from '../../core/store/store.js';
import type { LanguageModel } from '../../core/summaries/language-model.js';
import type { Workspace } from '../workspace/workspace.js';

interface JobContext {
  /** The store whose queue holds the job. */
  store: Store;
  subject: string;
  /** Fires when the process is closing. The job then waits for another process. */
  signal: AbortSignal;
  editorModel?: LanguageModel;
}

/** Asks to run again at that time, without counting as a failure. */
interface Postponement {
  until: number;
  reason?: string;
}

/** It must be safe to repeat. If it throws, it is tried again later. */
export type JobHandler = (workspace: Workspace, context: JobContext) => Promise<Postponement | void>;

export const JOB_HANDLERS = {
  embed: async () => (await import('../models/embed-job.js')).embedJob,
  upkeep: async () => (await import('./upkeep-job.js')).upkeepJob,
  capture: async () => (await import('../git/catch-up.js')).finishCatchingUp,
  sync: async () => (await import('../team/sync-job.js')).syncJob,
  summarize: async () => (await import('../models/write-summary.js')).writeSummary,
} satisfies Record<string, () => Promise<JobHandler>>;

export type JobKind = keyof typeof JOB_HANDLERS;

/** The kinds that this process can do. Only an editor can ask the editor's model, and another process may have asked for a sync. */
export function doableKinds({ settings }: Workspace, editorModel?: LanguageModel): JobKind[] {
  if (!settings.enabled) return [];
  const leftToOthers: Partial<Record<JobKind, boolean>> = {
    summarize: settings.summarizer === 'editor' && !editorModel,
    sync: !settings.syncMinutes,
  };
  return (Object.keys(JOB_HANDLERS) as JobKind[]).filter((kind) => !leftToOthers[kind]);
}
