import { readLauncherPlan, writeLauncher } from '../../adapters/agents/launcher.js';
import { attendToJobs } from '../jobs/enqueue.js';
import type { Workspace } from '../workspace/workspace.js';
import { keepInstructionsCurrent } from './instruction-record.js';

/** Once a conversation. The launcher is sorted again because npm may have upgraded an install in place. */
export async function tidyAtStart(workspace: Workspace): Promise<void> {
  if (readLauncherPlan(workspace.folders)) writeLauncher(workspace.folders, {});
  await keepInstructionsCurrent(workspace);
  if (workspace.settings.enabled) await attendToJobs(workspace);
}
