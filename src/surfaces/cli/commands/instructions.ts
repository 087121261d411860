import { INSTRUCTIONS_TEMPLATE } from '../../../adapters/agents/instructions-template.js';
import { type Commands, defineCommand } from '../command.js';

const NONE_CHOSEN =
  'No instructions file is being kept. Choose one: `tacit instructions local`, `copilot` or `agents`.';

export const commands: Commands = {
  instructions: defineCommand({
    summary: 'Keep top memories in an instructions file, for agents without hooks',
    details:
      'The file is .github/instructions/tacit.instructions.md, which git is told to ignore (local), .github/copilot-instructions.md (copilot) or AGENTS.md (agents). With none named, it refreshes those chosen before.',
    args: '[local|copilot|agents]',
    options: {
      remove: { type: 'boolean', description: 'Take the block out again' },
      template: { type: 'boolean', description: 'Only print the recommended instructions, without memories' },
    },
    confirms: true,
    examples: ['instructions local', 'instructions --remove', 'instructions --template'],
    async run({ args: [target], options: { remove, template }, terminal, call }) {
      if (template) return terminal.show({ text: INSTRUCTIONS_TEMPLATE }, () => INSTRUCTIONS_TEMPLATE);
      if (target && !remove) {
        const { files, text } = await call('instructions', { target, preview: true });
        const readers =
          target === 'local'
            ? 'Git will ignore the file.'
            : 'If you commit the file, all who read the repository see them.';
        if (!terminal.flags.yes) terminal.note(`${text}\n`);
        await terminal.confirm(
          `Keep this project's top memories, now and later, as plain text in ${files[0]!.path}? ${readers}`,
        );
      }
      const result = await call('instructions', { target, remove });
      const [changed, unchanged] = remove
        ? ['Removed the block from', 'There is no block in']
        : ['Wrote', 'Already current:'];
      terminal.show(
        result,
        () =>
          result.files.map((file) => `${file.changed ? changed : unchanged} ${file.path}`).join('\n') || NONE_CHOSEN,
      );
    },
  }),
};
