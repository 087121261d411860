import * as vscode from 'vscode';
import { age, plural } from '../../../src/core/render/text.js';
import type { ListedFile } from '../../../src/surfaces/editor/files.js';
import type { Folder } from '../engine.js';
import { labelText } from '../escape.js';
import { chooseFolder } from '../folders.js';
import { confirm, enter, inform, pick, required } from '../prompts.js';
import type { Tacit } from '../tacit.js';
import { memoryFileUri } from '../views/memory-files.js';

const ownerOf = ({ path, session }: ListedFile): string =>
  session ? 'conversations' : path.startsWith('/memories/repo/') ? 'this project' : 'all projects';

async function createFile({ engine }: Tacit, folder: Folder): Promise<{ path: string; session?: string }> {
  const root = folder === null ? '/memories/' : '/memories/repo/';
  const path = await enter({
    title: 'New memory file',
    prompt: '/memories/repo/ is for this project, and /memories/ for all of them.',
    value: `${root}notes.md`,
    valueSelection: [root.length, root.length + 'notes'.length],
    validateInput: required,
  });
  await engine.call(folder, 'files', { command: 'create', path, file_text: '' });
  return { path: path.trim() };
}

async function showFiles(tacit: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const items = (await tacit.engine.call(folder, 'everyFile', {})).map((file) => ({
    label: `$(file) ${labelText(file.path)}`,
    description: `${file.session ? `conversation ${labelText(file.session.slice(0, 8))}` : ownerOf(file)} · ${age(file.time)}`,
    file,
  }));
  const { file } = await pick([...items, { label: '$(new-file) New memory file…', file: undefined }], {
    title: 'Memory files',
  });
  const { path, session } = file ?? (await createFile(tacit, folder));
  await vscode.window.showTextDocument(memoryFileUri(folder, path, session));
}

async function clearFiles({ engine }: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const all = await engine.call(folder, 'everyFile', {});
  if (all.length === 0) return inform('There are no memory files.');
  const groups = Array.from(Map.groupBy(all, ownerOf), ([owner, files]) => ({
    label: `Those for ${owner}`,
    description: plural(files.length, 'file'),
    files,
  }));
  const { files } = await pick(groups, { title: 'Clear which memory files?' });
  const count = plural(files.length, 'memory file');
  await confirm(
    `Delete ${count}?`,
    files
      .slice(0, 10)
      .map(({ path }) => path)
      .join('\n'),
    'Delete',
  );
  for (const { path, session } of files) await engine.call(folder, 'files', { command: 'delete', path }, { session });
  const undo = (): unknown =>
    Promise.all(files.map(({ path, session }) => engine.call(folder, 'undoFile', { path }, { session })));
  inform(`Deleted ${count}.`, { Undo: undo });
}

export const fileCommands = { showFiles, clearFiles };
