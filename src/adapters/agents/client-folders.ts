import { join } from 'node:path';
import { type Environment, folderFrom } from '../folders.js';

/** Where desktop applications keep their settings. */
export function applicationData(home: string, env: Environment, platform = process.platform): string {
  if (platform === 'win32') return folderFrom(env.APPDATA, home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return folderFrom(env.XDG_CONFIG_HOME, home, '.config');
}

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor'];
const EDITOR_SERVERS = ['.vscode-server', '.vscode-server-insiders'];

/** The `User` folder of each flavour of VS Code. */
export const editorFolders = (home: string, env: Environment): string[] => [
  ...EDITORS.map((editor) => join(applicationData(home, env), editor, 'User')),
  ...EDITOR_SERVERS.map((server) => join(home, server, 'data', 'User')),
];

export type ClientFolders = Record<
  | 'claude'
  | 'claudeState'
  | 'codex'
  | 'copilot'
  | 'cursor'
  | 'gemini'
  | 'vscode'
  | 'devin'
  | 'windsurf'
  | 'zed'
  | 'opencode'
  | 'cline',
  string
>;

/** Where each client keeps its user-level files. */
export function clientFolders(home: string, env: Environment, platform = process.platform): ClientFolders {
  const config = folderFrom(env.XDG_CONFIG_HOME, home, '.config');
  const applications = applicationData(home, env, platform);
  return {
    claude: env.CLAUDE_CONFIG_DIR || join(home, '.claude'),
    claudeState: env.CLAUDE_CONFIG_DIR || home,
    codex: env.CODEX_HOME || join(home, '.codex'),
    copilot: env.COPILOT_HOME || join(home, '.copilot'),
    cursor: join(home, '.cursor'),
    gemini: join(env.GEMINI_CLI_HOME || home, '.gemini'),
    vscode: join(applications, 'Code', 'User'),
    devin: join(platform === 'win32' ? applications : config, 'devin'),
    windsurf: join(home, '.codeium', 'windsurf'),
    zed:
      platform === 'darwin' ? join(home, '.config', 'zed') : join(applications, platform === 'win32' ? 'Zed' : 'zed'),
    opencode: join(config, 'opencode'),
    cline: join(home, '.cline'),
  };
}
