import type { Embedder } from '../../core/embedding/embedder.js';
import { TacitError } from '../../core/errors.js';
import type { JobHandler } from '../jobs/handlers.js';
import { embedPending } from '../search/embed.js';
import { embedderOf } from './embedder.js';

export const embedJob: JobHandler = async (workspace, { signal }) => {
  const chosen = await embedderOf(workspace);
  if (chosen.state === 'failing') throw new TacitError('unavailable', chosen.reason);
  if (chosen.state !== 'ready') return;
  const { embedder } = chosen;
  // A closed embedder would load its model again.
  const embed: Embedder['embed'] = (texts) => {
    signal.throwIfAborted();
    return embedder.embed(texts);
  };
  await embedPending(workspace, { ...embedder, embed });
};
