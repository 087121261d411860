import * as z from 'zod/mini';
import { listModels, pullModel } from '../../adapters/embedders/ollama-library.js';
import { defineOperation } from '../operation.js';
import { DEFAULT_MODELS } from './embedder.js';
import { urlOf } from './endpoints.js';

export const ollamaModels = defineOperation({
  summary: 'List the models of the Ollama server at `url`, by default `embedderUrl`',
  effect: 'manage',
  local: true,
  input: z.strictObject({ url: z.optional(z.string()) }),
  output: () => z.object({ models: z.array(z.string()) }),
  run: async (workspace, { url }) => ({ models: await listModels(urlOf(workspace, 'embedder', 'ollama', url).href) }),
});

export const pullOllamaModel = defineOperation({
  summary: "Have that Ollama server download a model, by default the embedder's",
  effect: 'manage',
  local: true,
  input: z.strictObject({ url: z.optional(z.string()), model: z.optional(z.string()) }),
  output: () => z.object({ model: z.string() }),
  async run(workspace, { url, model = workspace.settings.embedderModel || DEFAULT_MODELS.ollama }) {
    await pullModel(urlOf(workspace, 'embedder', 'ollama', url).href, model, (done, total) =>
      workspace.progress({ label: `Pulling ${model}`, done, total }),
    );
    return { model };
  },
});
