import { errorFields } from '../../adapters/log.js';
import { addJob, hasWork } from '../../core/jobs/queue.js';
import type { Store } from '../../core/store/store.js';
import type { Workspace } from '../workspace/workspace.js';
import { doableKinds, type JobKind } from './handlers.js';
import { thisProcess } from './this-process.js';

interface JobRequest {
  kind: JobKind;
  /** Tells jobs of one kind apart, such as a conversation's id. Equal waiting jobs are one job. */
  subject?: string;
  delayMs?: number;
  /** By default the project's store, or the user's outside a project. */
  store?: Store;
}

export async function enqueueJob(workspace: Workspace, request: JobRequest): Promise<void> {
  const { kind, subject = '', delayMs = 0, store = await workspace.storeFor('session') } = request;
  addJob(store, kind, subject, Date.now() + delayMs);
  await attendToJobs(workspace);
}

/** Sees to it that due jobs get done: by this process if it is long-lived, else by a worker once the workspace closes. */
export async function attendToJobs(workspace: Workspace): Promise<void> {
  const { surface } = workspace.caller;
  if (surface === 'worker') return;
  if (surface === 'cli' || surface === 'hook')
    return workspace.keep(
      handOver,
      () => undefined,
      () => handOver(workspace),
    );
  (await import('./background.js')).keepDraining(workspace);
}

async function handOver(workspace: Workspace): Promise<void> {
  if (!workspace.settings.worker) return;
  try {
    const isWaiting = (store: Store): boolean => hasWork(store, doableKinds(workspace), thisProcess(), Date.now());
    if ((await workspace.stores()).some(isWaiting)) (await import('./start-worker.js')).startWorker(workspace);
  } catch (error) {
    workspace.log('warn', 'worker', errorFields(error));
  }
}
