import { runUpkeep, upkeepIsDue } from '../admin/upkeep.js';
import type { JobHandler } from './handlers.js';

export const upkeepJob: JobHandler = (_workspace, { store }) =>
  Promise.resolve(upkeepIsDue(store) ? runUpkeep(store) : undefined);
