import { errorFields } from '../../adapters/log.js';
import type { Store } from '../../core/store/store.js';
import { upkeepIsDue } from '../admin/upkeep.js';
import { attendToJobs, enqueueJob } from '../jobs/enqueue.js';
import { syncAfterSave } from '../team/schedule.js';
import type { Workspace } from '../workspace/workspace.js';

/** A recall embeds the last few memories itself, so they are not worth a command's starting a process. */
const FEW = 4;

const hasBacklog = (store: Store): boolean =>
  store.value<number>(
    `SELECT count(*) FROM (SELECT seq FROM memories ORDER BY seq DESC LIMIT ${FEW}) m
     WHERE NOT EXISTS (SELECT 1 FROM vectors v WHERE v.seq = m.seq)`,
  ) === FEW;

async function needsEmbedding(workspace: Workspace, store: Store): Promise<boolean> {
  const { embedder } = workspace.settings;
  if (embedder === 'none' || (embedder === 'local' && workspace.caller.surface === 'cli' && !hasBacklog(store)))
    return false;
  return (await (await import('./embedder.js')).embedderOf(workspace)).state === 'ready';
}

/** Starts the background work that new memories call for. It never fails the save or waits for that work. */
export async function afterSave(workspace: Workspace, store: Store): Promise<void> {
  try {
    if (await needsEmbedding(workspace, store)) await enqueueJob(workspace, { kind: 'embed', store });
    if (upkeepIsDue(store)) await enqueueJob(workspace, { kind: 'upkeep', store });
    await syncAfterSave(workspace, store);
    await attendToJobs(workspace);
  } catch (error) {
    workspace.log('warn', 'enqueue', errorFields(error));
  }
}
