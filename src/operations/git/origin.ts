import type { Memory } from '../../core/memory/memory.js';
import { activeTaskId } from '../tasks/active.js';
import type { Workspace } from '../workspace/workspace.js';

export type Origin = Pick<Memory, 'branch' | 'commit' | 'task' | 'session'>;

/** Where a memory that is saved now comes from. */
export async function currentOrigin(workspace: Workspace): Promise<Origin> {
  return { ...(await workspace.checkout()), task: await activeTaskId(workspace), session: workspace.caller.session };
}
