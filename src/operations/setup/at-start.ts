import { readLauncherPlan, writeLauncher } from '../../adapters/agents/launcher.js';
import { sweepSessionNotes } from '../../adapters/agents/session-notes.js';
import { addJob } from '../../core/jobs/queue.js';
import { writeIfFree } from '../../core/store/write-if-free.js';
import { upkeepIsDue } from '../admin/upkeep.js';
import { attendToJobs } from '../jobs/enqueue.js';
import type { Workspace } from '../workspace/workspace.js';
import { keepInstructionsCurrent } from './instruction-record.js';

/** Once a conversation. The launcher is sorted again because npm may have upgraded an install in place. */
export async function tidyAtStart(workspace: Workspace): Promise<void> {
  if (readLauncherPlan(workspace.folders)) writeLauncher(workspace.folders, {});
  sweepSessionNotes(workspace.folders);
  await keepInstructionsCurrent(workspace);
  if (!workspace.settings.enabled) return;
  // A project in which nothing is saved any more must age too.
  for (const store of await workspace.stores())
    if (upkeepIsDue(store)) writeIfFree(store, () => addJob(store, 'upkeep', '', Date.now()));
  await attendToJobs(workspace);
}
