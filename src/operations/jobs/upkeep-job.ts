import { ageOutChats } from '../../core/chats/retention.js';
import { runUpkeep, upkeepIsDue } from '../admin/upkeep.js';
import type { JobHandler } from './handlers.js';

export const upkeepJob: JobHandler = ({ settings }, { store }) => {
  if (!upkeepIsDue(store)) return Promise.resolve();
  // Lapsed turns go first, so that the backup does not keep them. Other jobs and writers get a turn between batches.
  const more = ageOutChats(store, settings.chatRetentionDays);
  return Promise.resolve(more ? { until: Date.now() } : runUpkeep(store));
};
