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

/** Sends at once what a save has made due: user memory, or a person's correction of a shared memory. */
export async function syncAfterSave(workspace: Workspace, store: Store): Promise<void> {
  const membership = membershipOf(store);
  if (!membership || workspace.caller.author === 'teammate') return;
  if (membership.personal) return syncSoon(workspace, store);
  const { correctionsToShare, setProposal, shareCorrections } = await import('../../core/sharing/shared.js');
  // An imported record can claim to be the user's own, so it waits for the user's word.
  if (workspace.caller.author === 'import')
    correctionsToShare(store).forEach((memory) => setProposal(store, memory, { dismissed: false }));
  else if (shareCorrections(store, membership.me)) await syncSoon(workspace, store);
}
