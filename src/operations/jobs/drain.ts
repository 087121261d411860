import { errorFields } from '../../adapters/log.js';
import { explain } from '../../core/errors.js';
import {
  claimJob,
  failJob,
  finishJob,
  type Job,
  LEASE_MS,
  postponeJob,
  renewLease,
  retryDelay,
} from '../../core/jobs/queue.js';
import { TryLater } from '../../core/jobs/try-later.js';
import { maskSecrets } from '../../core/redact/redact.js';
import type { Store } from '../../core/store/store.js';
import type { LanguageModel } from '../../core/summaries/language-model.js';
import type { Workspace } from '../workspace/workspace.js';
import { doableKinds, JOB_HANDLERS, type JobHandler, type JobKind } from './handlers.js';
import { thisProcess } from './this-process.js';

interface JobOutcome {
  kind: string;
  error?: string;
}

export interface DrainOptions {
  signal?: AbortSignal;
  editorModel?: LanguageModel;
  onOutcome?: (outcome: JobOutcome) => void;
}

const LONGEST_NOTE = 500;

/** Does jobs until none is due. A job that fails is recorded, not thrown. */
export async function drainJobs(workspace: Workspace, options: DrainOptions = {}): Promise<void> {
  const worker = workspace.as({ surface: 'worker', author: 'auto', session: undefined });
  while (!options.signal?.aborted) {
    await worker.resources.refresh();
    const next = await claimNext(worker, options);
    if (!next) return;
    await runJob(worker, next.store, next.job, options);
  }
}

async function claimNext(
  workspace: Workspace,
  { editorModel }: DrainOptions,
): Promise<{ store: Store; job: Job } | undefined> {
  for (const store of await workspace.stores()) {
    const job = claimJob(store, doableKinds(workspace, editorModel), thisProcess(), Date.now());
    if (job) return { store, job };
  }
  return undefined;
}

async function runJob(workspace: Workspace, store: Store, job: Job, options: DrainOptions): Promise<void> {
  const { kind, subject } = job;
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const stopped = new Promise<never>((_, reject) => (stop.signal.onabort = () => reject(new Error('Stopped'))));
  options.signal?.addEventListener('abort', abort);
  if (options.signal?.aborted) abort();
  const heartbeat = setInterval(() => {
    try {
      renewLease(store, job, Date.now());
    } catch {
      // The store has been removed or replaced, so the work would go nowhere.
      abort();
    }
  }, LEASE_MS / 6).unref();
  try {
    const context = { store, subject, signal: stop.signal, editorModel: options.editorModel };
    const work = JOB_HANDLERS[kind as JobKind]().then((handler: JobHandler) => handler(workspace, context));
    const postponement = await Promise.race([work, stopped]);
    if (postponement) return postponeJob(store, job, postponement.until, postponement.reason);
    if (stop.signal.aborted) return postponeJob(store, job, Date.now());
    finishJob(store, job, Date.now());
    workspace.log('info', 'job', { kind });
    options.onOutcome?.({ kind });
  } catch (failure) {
    if (stop.signal.aborted) return postponeJob(store, job, Date.now());
    const error = maskSecrets(explain(failure)).slice(0, LONGEST_NOTE);
    failJob(store, job, error, Date.now(), retryDelay(job, failure instanceof TryLater ? failure.waitMs : 0));
    workspace.log('warn', 'job', { kind, attempt: job.attempts, ...errorFields(failure) });
    options.onOutcome?.({ kind, error });
  } finally {
    clearInterval(heartbeat);
    options.signal?.removeEventListener('abort', abort);
  }
}
