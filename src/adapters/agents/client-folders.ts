import { join } from 'node:path';
import type { Environment } from '../folders.js';

/** Where desktop applications keep their settings. */
export function applicationData(home: string, env: Environment): string {
  if (process.platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

/** Where each client keeps its user-level files. */
export function clientFolders(home: string, env: Environment): ClientFolders {
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  const onWindows = process.platform === 'win32';
  return {
    claude: env.CLAUDE_CONFIG_DIR || join(home, '.claude'),
    claudeState: env.CLAUDE_CONFIG_DIR || home,
    codex: env.CODEX_HOME || join(home, '.codex'),
    copilot: env.COPILOT_HOME || join(home, '.copilot'),
    cursor: join(home, '.cursor'),
    gemini: join(env.GEMINI_CLI_HOME || home, '.gemini'),
    vscode: join(applicationData(home, env), 'Code', 'User'),
    devin: join(onWindows ? applicationData(home, env) : config, 'devin'),
    windsurf: join(home, '.codeium', 'windsurf'),
    zed: onWindows ? join(applicationData(home, env), 'Zed') : join(config, 'zed'),
    opencode: join(config, 'opencode'),
    cline: join(home, '.cline'),
  };
}

type FolderName =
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
  | 'cline';

export type ClientFolders = Record<FolderName, string>;
