import { explain } from '../../core/errors.js';
import { membershipOf } from '../../core/sharing/membership.js';
import type { JobHandler } from '../jobs/handlers.js';
import { nextSyncTime } from './schedule.js';
import { syncTeam } from './sync.js';

/** Being offline is normal, so a failure only waits for the next round. `tacit status` shows it. */
export const syncJob: JobHandler = async (workspace, { store, signal }) => {
  const membership = membershipOf(store);
  if (!membership) return undefined;
  try {
    await syncTeam(workspace, { store, membership }, { signal });
    return undefined;
  } catch (error) {
    return { until: nextSyncTime(workspace), reason: explain(error) };
  }
};
