import * as vscode from 'vscode';
import { ACTIVE_FOLDER_FILE } from '../../../src/surfaces/editor/chat-folder.js';
import { allFolders, folderOf } from '../folders.js';
import { reportingErrors } from '../prompts.js';
import type { Tacit } from '../tacit.js';

/** Tells hooks which of several folders was last edited in, so that an ordinary chat uses that folder's memory. */
export function tellActiveFolder({ context: { storageUri } }: Tacit): vscode.Disposable {
  let told: string | undefined;
  let writing = Promise.resolve();

  function tell(): void {
    const folders = allFolders();
    // Without its own file, a workspace cannot have several folders.
    if (!storageUri || !vscode.workspace.workspaceFile) return;
    const active = folderOf(vscode.window.activeTextEditor?.document.uri);
    const folder = active ?? folders.find((open) => open === told) ?? folders[0] ?? '';
    if (folder === told) return;
    told = folder;
    const file = vscode.Uri.joinPath(storageUri, ACTIVE_FOLDER_FILE);
    writing = writing.then(() => reportingErrors(() => vscode.workspace.fs.writeFile(file, Buffer.from(folder))));
  }

  tell();
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(tell),
    vscode.workspace.onDidChangeWorkspaceFolders(tell),
    vscode.workspace.onDidGrantWorkspaceTrust(tell),
  );
}
