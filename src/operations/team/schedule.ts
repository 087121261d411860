// A store with a team always has one sync waiting in the job queue, which any process takes up once it is due.
import { addJob } from '../../core/jobs/queue.js';
import { membershipOf } from '../../core/sharing/membership.js';
import type { Store } from '../../core/store/store.js';
import { attendToJobs } from '../jobs/enqueue.js';
import type { Workspace } from '../workspace/workspace.js';

const MINUTE = 60_000;

export const nextSyncTime = ({ settings }: Workspace): number => Date.now() + settings.syncMinutes * MINUTE;

async function syncAt(workspace: Workspace, store: Store, time: number): Promise<void> {
  if (!workspace.settings.syncMinutes || !membershipOf(store)) return;
  addJob(store, 'sync', '', time);
  await attendToJobs(workspace);
}

export const syncSoon = (workspace: Workspace, store: Store): Promise<void> => syncAt(workspace, store, Date.now());

export const syncLater = (workspace: Workspace, store: Store): Promise<void> =>
  syncAt(workspace, store, nextSyncTime(workspace));

/** User memory goes out as soon as it is saved. */
export async function syncAfterSave(workspace: Workspace, store: Store): Promise<void> {
  if (membershipOf(store)?.personal && workspace.caller.author !== 'teammate') await syncSoon(workspace, store);
}
