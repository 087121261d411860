// The six commands that VS Code's memory tool and Anthropic's have in common.
import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { type Edited, insertLines, numberedLines, replaceOnce } from '../../core/files/edits.js';
import { type FilePath, isInside, parseFilePath, ROOTS } from '../../core/files/paths.js';
import type { FileTree, MemoryFile } from '../../core/files/tree.js';
import { plural } from '../../core/render/text.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { fileCommandSchema } from './schema.js';
import { changeFiles, filesUnder, noSuchFile, readFile } from './trees.js';

type Input = z.output<typeof fileCommandSchema>;

const LISTED_AT_MOST = 200;

function required<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new TacitError('invalid_input', `${name} is missing.`);
  return value;
}

/** Two levels, with sizes in bytes. */
function listing(folder: string, files: MemoryFile[]): string {
  const sizes = new Map<string, number>();
  for (const { path, text } of files) {
    const parts = path.slice(folder.length + 1).split('/');
    for (const depth of [1, 2].filter((level) => level <= parts.length)) {
      const name = `${folder}/${parts.slice(0, depth).join('/')}${depth < parts.length ? '/' : ''}`;
      sizes.set(name, (sizes.get(name) ?? 0) + Buffer.byteLength(text));
    }
  }
  const rows = [...sizes].map(([name, size]) => `${size}\t${name}`);
  return [
    ...rows.slice(0, LISTED_AT_MOST),
    ...(rows.length > LISTED_AT_MOST ? [`[${rows.length - LISTED_AT_MOST} more. View a folder for the rest.]`] : []),
  ].join('\n');
}

async function view(workspace: Workspace, target: FilePath, { view_range: range }: Input): Promise<string> {
  const file = await readFile(workspace, target);
  if (file) return `${target.path}:\n${numberedLines(file.text, range?.[0], range?.[1])}`;
  const files = await filesUnder(workspace, target);
  if (files.length) return listing(target.path, files);
  if (target.path === ROOTS[target.scope]) return `${target.path} is empty.`;
  throw noSuchFile(target.path);
}

function save(tree: FileTree, path: string, text: string, report: (stored: string) => string): string {
  const stored = tree.write(path, text);
  return `${report(stored)}${stored === text ? '' : '\nSecrets or private spans were left out.'}`;
}

function edit(tree: FileTree, path: string, change: (text: string) => Edited): string {
  const file = tree.read(path);
  if (!file) throw noSuchFile(path);
  const { text, around } = change(file.text);
  return save(
    tree,
    path,
    text,
    (stored) => `Edited ${path}.${stored === text ? `\n${numberedLines(stored, ...around)}` : ''}`,
  );
}

function filesAt(tree: FileTree, path: string): MemoryFile[] {
  const file = tree.read(path);
  const files = file ? [file] : tree.under(path);
  if (!files.length) throw noSuchFile(path);
  return files;
}

function checkFree(tree: FileTree, path: string): void {
  if (!tree.read(path) && !tree.under(path).length) return;
  throw new TacitError('conflict', `${path} already exists.`, { hint: 'Edit it, or delete it first.' });
}

function rename(tree: FileTree, from: string, to: FilePath): string {
  if (to.scope !== tree.owner.scope)
    throw new TacitError('not_permitted', 'A file cannot be renamed into another scope.', {
      hint: 'Create it there instead.',
    });
  if (isInside(to.path, from)) throw new TacitError('invalid_input', `${from} cannot be moved into itself.`);
  const files = filesAt(tree, from);
  checkFree(tree, to.path);
  const movedTo = (path: string): string => parseFilePath(to.path + path.slice(from.length)).path;
  tree.delete(
    files.map(({ path }) => path),
    movedTo,
  );
  for (const { path, text } of files) tree.write(movedTo(path), text);
  return `Renamed ${from} to ${to.path}.`;
}

const CHANGES: Record<Exclude<Input['command'], 'view'>, (tree: FileTree, path: string, input: Input) => string> = {
  create(tree, path, input) {
    checkFree(tree, path);
    return save(tree, path, required(input.file_text, 'file_text'), () => `Created ${path}.`);
  },
  str_replace: (tree, path, input) =>
    edit(tree, path, (text) => replaceOnce(text, required(input.old_str, 'old_str'), input.new_str ?? '')),
  insert: (tree, path, input) =>
    edit(tree, path, (text) =>
      insertLines(
        text,
        required(input.insert_line, 'insert_line'),
        required(input.insert_text ?? input.new_str, 'insert_text'),
      ),
    ),
  delete(tree, path) {
    if (path === ROOTS.user) throw new TacitError('not_permitted', `${path} itself cannot be deleted.`);
    const files = filesAt(tree, path);
    tree.delete(files.map((file) => file.path));
    return `Deleted ${plural(files.length, 'file')} at ${path}.`;
  },
  rename: (tree, path, input) => rename(tree, path, parseFilePath(required(input.new_path, 'new_path'))),
};

export const files = defineOperation({
  summary: 'View, create, edit, delete or rename a file under /memories',
  effect: 'write',
  input: fileCommandSchema,
  output: () => z.object({ text: z.string() }),
  async run(workspace, input) {
    const { command } = input;
    // Models fill in the arguments of other commands, often with nothing.
    const path = (command === 'rename' && input.old_path) || input.path;
    const target = parseFilePath(command === 'view' ? path || ROOTS.user : required(path, 'path'));
    if (command === 'view') return { text: await view(workspace, target, input) };
    return { text: await changeFiles(workspace, target.scope, (tree) => CHANGES[command](tree, target.path, input)) };
  },
});
