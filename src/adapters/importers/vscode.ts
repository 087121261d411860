import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod/mini';
import { editorFolders } from '../agents/client-folders.js';
import { pathWithin } from '../project/find.js';
import { entriesOf, filesAt, isFolder, readSettings, readText } from './files.js';
import { type Item, itemsAt, type Source } from './source.js';

const EXTENSION = 'github.copilot-chat';

/** The extension's id is in lower case in some storage folders and as published in others. */
function memoriesIn(storage: string): string {
  const folder = entriesOf(storage).find((entry) => basename(entry).toLowerCase() === EXTENSION);
  return join(folder ?? join(storage, EXTENSION), 'memory-tool', 'memories');
}

const workspaceSchema = z.object({ folder: z.string() });

function belongsTo(storage: string, roots: string[]): boolean {
  const folder = readSettings(join(storage, 'workspace.json'), workspaceSchema)?.folder;
  if (!folder?.startsWith('file:///')) return false;
  const path = fileURLToPath(folder);
  return existsSync(path) && roots.some((root) => pathWithin(root, realpathSync.native(path)) !== undefined);
}

function read(path: string): Item[] {
  const inner = [memoriesIn(path), join(path, 'memory-tool', 'memories'), join(path, 'memories')].find(isFolder);
  const given = inner ?? path;
  const folder = isFolder(given) ? given : dirname(given);
  const ofWorkspace = /[\\/]workspaceStorage[\\/]/.test(folder);
  return filesAt(given).flatMap((file) =>
    itemsAt(file, () => {
      const name = pathWithin(basename(folder) === 'repo' ? dirname(folder) : folder, file)!;
      if (ofWorkspace && !name.startsWith('repo/')) return { leftOut: 'files of single conversations' };
      return { memoryFile: `/memories/${name}`, text: readText(file) };
    }),
  );
}

export const vscode: Source = {
  usualPlaces: ({ home, env, roots }) =>
    editorFolders(home, env).flatMap((user) =>
      [
        join(user, 'globalStorage'),
        ...entriesOf(join(user, 'workspaceStorage')).filter((storage) => belongsTo(storage, roots)),
      ].map(memoriesIn),
    ),
  hint: "Name the memory-tool/memories folder in Copilot Chat's storage.",
  read,
};
