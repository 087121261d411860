import { basename, join } from 'node:path';
import { entriesOf } from './files.js';
import type { Setting } from './source.js';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor'];
const SERVERS = ['.vscode-server', '.vscode-server-insiders'];

/** Where desktop programs keep their settings. */
export function applicationData({ home, env }: Setting): string {
  if (process.platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

/** The `User` folder of each flavour of VS Code. */
export const editorFolders = (setting: Setting): string[] => [
  ...EDITORS.map((editor) => join(applicationData(setting), editor, 'User')),
  ...SERVERS.map((server) => join(setting.home, server, 'data', 'User')),
];

/** An extension's folder in a storage folder. Its id is in lower case in some and as published in others. */
export const extensionFolder = (storage: string, id: string): string =>
  entriesOf(storage).find((folder) => basename(folder).toLowerCase() === id) ?? join(storage, id);
