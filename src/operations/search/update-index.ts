import * as z from 'zod/mini';
import { ensureEmbedder } from '../models/embedder.js';
import { forgetDisplaced } from '../models/rival-embedders.js';
import { defineOperation } from '../operation.js';
import { embedPending } from './embed.js';

export const updateIndex = defineOperation({
  summary: 'Fetch the embedding model if needed, and bring every index up to date',
  effect: 'manage',
  input: z.strictObject({}),
  output: () => z.object({ embedder: z.nullable(z.string()), embedded: z.int() }),
  // The keyword index and the graph are written with each memory, so only vectors can be behind.
  async run(workspace) {
    const embedder = await ensureEmbedder(workspace);
    if (embedder) (await workspace.stores()).forEach(forgetDisplaced);
    return { embedder: embedder?.id ?? null, embedded: embedder ? await embedPending(workspace, embedder) : 0 };
  },
});
