import { INSTRUCTIONS_TEMPLATE } from '../../../../adapters/agents/instructions-template.js';
import type { Invocation } from '../../command.js';

const NONE_CHOSEN =
  'No instructions file is being kept. Choose one: `tacit instructions local`, `copilot` or `agents`.';

export async function runInstructions({
  args: [target],
  options,
  terminal,
  call,
}: Omit<Invocation, 'options'> & { options: { remove?: boolean; template?: boolean } }): Promise<void> {
  const { remove, template } = options;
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
    () => result.files.map((file) => `${file.changed ? changed : unchanged} ${file.path}`).join('\n') || NONE_CHOSEN,
  );
}
