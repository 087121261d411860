import { basename, join } from 'node:path';
import { applicationData } from '../agents/client-folders.js';
import { entriesOf } from './files.js';
import type { Setting } from './source.js';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor'];
const SERVERS = ['.vscode-server', '.vscode-server-insiders'];

/** The `User` folder of each flavour of VS Code. */
export const editorFolders = ({ home, env }: Setting): string[] => [
  ...EDITORS.map((editor) => join(applicationData(home, env), editor, 'User')),
  ...SERVERS.map((server) => join(home, server, 'data', 'User')),
];

/** An extension's folder in a storage folder. Its id is in lower case in some and as published in others. */
export const extensionFolder = (storage: string, id: string): string =>
  entriesOf(storage).find((folder) => basename(folder).toLowerCase() === id) ?? join(storage, id);
