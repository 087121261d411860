import { TacitError } from '../../core/errors.js';
import type { JobHandler } from '../jobs/handlers.js';
import { embedPending } from '../search/embed.js';
import { embedderOf } from './embedder.js';

export const embedJob: JobHandler = async (workspace, { signal }) => {
  const chosen = await embedderOf(workspace);
  if (chosen.state === 'failing') throw new TacitError('unavailable', chosen.reason);
  if (chosen.state === 'ready') await embedPending(workspace, chosen.embedder, signal);
};
