import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { fetchLocalModel } from '../../adapters/embedders/local/fetch-model.js';
import { LOCAL_MODEL } from '../../adapters/embedders/local/local-embedder.js';
import { fromHome } from '../../adapters/from-home.js';
import { enqueueJob } from '../jobs/enqueue.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { localModelOptions } from './embedder.js';

export function obtainModel(
  workspace: Workspace,
  from = workspace.settings.modelFolder,
): ReturnType<typeof fetchLocalModel> {
  const { home } = workspace.folders;
  return fetchLocalModel({
    ...localModelOptions(workspace),
    from: from && resolve(workspace.cwd ?? home, fromHome(from, home)),
    hub: workspace.env.HF_ENDPOINT || undefined,
    onProgress: ({ name, received, total }) => workspace.progress({ label: `Fetching ${name}`, done: received, total }),
  });
}

export const fetchModel = defineOperation({
  summary: 'Fetch the local embedding model and its runtime, or repair them',
  effect: 'manage',
  local: true,
  input: z.strictObject({ from: z.optional(z.string()) }),
  output: () =>
    z.object({ model: z.string(), folder: z.string(), runtime: z.enum(['native', 'wasm']), fetched: z.boolean() }),
  async run(workspace, { from }) {
    const outcome = await obtainModel(workspace, from);
    if (outcome.fetched)
      for (const store of await workspace.stores()) await enqueueJob(workspace, { kind: 'embed', store });
    return { model: LOCAL_MODEL, folder: workspace.folders.models, ...outcome };
  },
});
