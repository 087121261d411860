import { TacitError } from '../../../core/errors.js';
import { age, plural } from '../../../core/render/text.js';
import type { InputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand, type Loose } from '../command.js';
import { table } from '../format.js';

function lineNumber(word = ''): number {
  if (/^-?\d+$/.test(word)) return Number(word);
  throw new TacitError('invalid_input', `"${word}" is not a line number.`);
}

const fileCommand = (
  summary: string,
  args: string,
  example: string,
  toInput: (args: string[]) => Loose<InputOf<'files'>>,
) =>
  defineCommand({
    summary,
    args,
    examples: [`files ${example}`],
    async run(invocation) {
      const result = await invocation.call('files', toInput(invocation.args));
      invocation.terminal.show(result, () => result.text);
    },
  });

export const commands: Commands = {
  files: defineCommand({
    summary: 'List and edit the files under /memories',
    details: '/memories/ is for all projects and /memories/repo/ for this one. /memories/session/ needs TACIT_SESSION.',
    examples: ['files'],
    async run({ terminal, call }) {
      const result = await call('listFiles', {});
      terminal.show(
        result,
        () =>
          table(result.files.map(({ path, bytes, time }) => [path, plural(bytes, 'byte'), age(time)])) ||
          'There are no memory files.',
      );
    },
  }),
  'files view': fileCommand(
    'Show a file with line numbers, or list a folder',
    '[path] [first] [last]',
    'view /memories/repo/plan.md',
    ([path, ...range]) => ({
      command: 'view',
      path,
      view_range: range.map(lineNumber),
    }),
  ),
  'files cat': defineCommand({
    summary: 'Print a whole file',
    args: '<path>',
    examples: ['files cat /memories/repo/plan.md'],
    async run({ args, terminal, call }) {
      const file = await call('readFile', { path: args[0]! });
      terminal.show(file, () => file.text.replace(/\n$/, ''));
    },
  }),
  'files create': defineCommand({
    summary: 'Create a file, from the argument or from standard input',
    args: '<path> [text]',
    examples: ['files create /memories/style.md < style.md'],
    async run({ args: [path, text], terminal, call }) {
      const result = await call('files', {
        command: 'create',
        path,
        file_text: text ?? (await terminal.readText([])),
      });
      terminal.show(result, () => result.text);
    },
  }),
  'files str_replace': fileCommand(
    'Replace text that occurs once',
    '<path> <old> <new>',
    'str_replace /memories/style.md spaces tabs',
    ([path, before, after]) => ({
      command: 'str_replace',
      path,
      old_str: before,
      new_str: after,
    }),
  ),
  'files insert': fileCommand(
    'Insert text after a line; 0 is the top',
    '<path> <line> <text>',
    'insert /memories/style.md 0 "# Style"',
    ([path, line, text]) => ({
      command: 'insert',
      path,
      insert_line: lineNumber(line),
      insert_text: text,
    }),
  ),
  'files delete': fileCommand('Delete a file or a folder', '<path>', 'delete /memories/repo/plan.md', ([path]) => ({
    command: 'delete',
    path,
  })),
  'files rename': fileCommand(
    'Rename a file or a folder',
    '<path> <new-path>',
    'rename /memories/a.md /memories/b.md',
    ([path, to]) => ({
      command: 'rename',
      path,
      new_path: to,
    }),
  ),
  'files undo': defineCommand({
    summary: 'Take a file one version back, or bring back a deleted file or folder',
    args: '<path>',
    examples: ['files undo /memories/repo/plan.md'],
    async run({ args, terminal, call }) {
      const result = await call('undoFile', { path: args[0]! });
      terminal.show(result, () => `Restored ${result.restored.join(', ')}.`);
    },
  }),
};
