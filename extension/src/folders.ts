// Which workspace folder a request is about. Each has its own project and store.
import * as vscode from 'vscode';
import { TacitError } from '../../src/core/errors.js';
import type { Folder } from './engine.js';

/** Finding a project runs git in it, which an untrusted repository can turn into any command. */
export const projectFolders = (): vscode.WorkspaceFolder[] =>
  vscode.workspace.isTrusted
    ? (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file')
    : [];

export function allFolders(): Folder[] {
  const paths = projectFolders().map(({ uri }) => uri.fsPath);
  return paths.length > 0 ? paths : [null];
}

export const nameOf = (folder: Folder): string =>
  projectFolders().find(({ uri }) => uri.fsPath === folder)?.name ?? 'your own memory';

export function folderOf(uri: vscode.Uri | undefined): string | undefined {
  const path = uri && vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
  return path && allFolders().includes(path) ? path : undefined;
}

/** The only folder, or that of the file being edited. */
function evidentFolder(): Folder | undefined {
  const folders = allFolders();
  return folders.length === 1 ? folders[0] : folderOf(vscode.window.activeTextEditor?.document.uri);
}

/** For what only shows something, where a guess does no harm. */
export const likelyFolder = (): Folder => evidentFolder() ?? allFolders()[0]!;

export async function chooseFolder(): Promise<Folder> {
  const evident = evidentFolder();
  if (evident !== undefined) return evident;
  const items = projectFolders().map(({ name, uri }) => ({ label: name, description: uri.fsPath }));
  const picked = await vscode.window.showQuickPick(items, { title: 'Which folder?' });
  if (!picked) throw new vscode.CancellationError();
  return picked.description;
}

/** A model has to name the folder when it is not evident. */
export function folderForModel(name: unknown): Folder {
  const folders = projectFolders();
  const named = folders.find((folder) => folder.name === name || folder.uri.fsPath === name)?.uri.fsPath;
  const folder = named ?? (name && folders.length > 1 ? undefined : evidentFolder());
  if (folder !== undefined) return folder;
  throw new TacitError('ambiguous', 'Several folders are open, each with its own memory.', {
    hint: `Pass \`folder\`: ${folders.map((each) => each.name).join(' or ')}.`,
  });
}
