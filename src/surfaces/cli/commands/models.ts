import { countMemories } from '../../../core/render/text.js';
import { type Commands, defineCommand } from '../command.js';

export const commands: Commands = {
  index: defineCommand({
    summary: 'Fetch the embedding model if needed, and bring every index up to date',
    examples: ['index'],
    async run({ terminal, call }) {
      const done = await call('index', {});
      const vectors = done.embedder
        ? `Embedded ${countMemories(done.embedded)} with ${done.embedder}.`
        : 'Vectors are turned off.';
      terminal.show(done, () => `${vectors} Every index is current.`);
    },
  }),

  'model fetch': defineCommand({
    summary: 'Fetch the local embedding model and its runtime, or repair them',
    options: { from: { type: 'string', value: 'folder', description: 'Take the files from this folder' } },
    examples: ['model fetch'],
    async run({ options, terminal, call }) {
      const outcome = await call('fetchModel', { from: options.from });
      const { model, fetched, folder, runtime } = outcome;
      terminal.show(
        outcome,
        () => `${model} is ${fetched ? 'now' : 'already'} in ${folder}, with the ${runtime} runtime.`,
      );
    },
  }),
  'model key': defineCommand({
    summary: "Keep a provider's API key, typed or piped in, in the encrypted user store",
    args: '<summarizer|embedder>',
    options: { remove: { type: 'boolean', description: 'Remove the stored key' } },
    examples: ['model key summarizer'],
    async run({ args: [role], options, terminal, call }) {
      const outcome = await call('setApiKey', {
        role: role!,
        key: options.remove ? null : await terminal.readSecret('API key:'),
      });
      terminal.show(outcome, () => `${outcome.stored ? 'Stored' : 'Removed'} the key for ${outcome.server}.`);
    },
  }),
};
