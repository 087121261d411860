import { shortId } from '../../../core/memory/ids.js';
import { countMemories } from '../../../core/render/text.js';
import { type Commands, defineCommand } from '../command.js';
import { table } from '../format.js';
import { storeOf, storeOption } from '../options.js';

export const commands: Commands = {
  project: defineCommand({
    summary: 'List the projects on this machine, link them or split them',
    examples: ['project'],
    async run({ terminal, call }) {
      const result = await call('projects', {});
      terminal.show(result, () =>
        table(
          result.projects.map(({ id, name, places, current }) => [
            current ? '*' : '',
            shortId(id),
            name,
            places.join(', '),
          ]),
        ),
      );
    },
  }),
  'project link': defineCommand({
    summary: 'Make this repository part of another project, and copy its memories there',
    args: '<id>',
    confirms: true,
    examples: ['project link 3f8a1c2d'],
    async run({ args, terminal, call }) {
      await terminal.confirm(`Share one memory between this repository and project ${args[0]}?`);
      const result = await call('linkProject', { id: args[0]! });
      terminal.show(
        result,
        () => `Linked to project ${shortId(result.id)}, and copied ${countMemories(result.copied)} there.`,
      );
    },
  }),
  'project split': defineCommand({
    summary: 'Give this repository a memory of its own, apart from its other clones',
    confirms: true,
    examples: ['project split'],
    async run({ terminal, call }) {
      await terminal.confirm('Keep this repository apart? What it shares with other clones stays with them.');
      const result = await call('splitProject', {});
      terminal.show(result, () => `This repository is project ${shortId(result.id)}, on its own.`);
    },
  }),

  destroy: defineCommand({
    summary: "Remove the project's store, trash, backups and key for good",
    options: storeOption,
    confirms: true,
    examples: ['destroy'],
    async run({ options, terminal, call }) {
      await terminal.confirm(
        `Remove ${options.user ? 'your user' : "this project's"} memory and its key for good? There is no way back.`,
      );
      const result = await call('destroy', storeOf(options));
      terminal.show(result, () => (result.removed ? `Removed ${result.removed} and its key.` : 'There was no store.'));
    },
  }),
};
