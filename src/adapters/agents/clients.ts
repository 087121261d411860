import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Environment } from '../folders.js';
import { searchPathOf } from '../programs.js';
import { clientFolders } from './client-folders.js';
import { launcherCommand } from './commands.js';
import { type Entry, SERVER_NAME } from './config/entry.js';
import { hookEntries } from './hook-entries.js';
import type { HookClient } from './hook-protocol.js';

export const CLIENT_NAMES = [
  'copilot',
  'claude',
  'codex',
  'gemini',
  'cursor',
  'windsurf',
  'zed',
  'opencode',
  'cline',
] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

export interface Part {
  purpose: 'hooks' | 'mcp';
  /** What it does, for the user who is asked to agree. */
  what: string;
  file: string;
  /** What a new file holds besides our entries. */
  blank?: object;
  entries: Entry[];
}

export interface Client {
  name: ClientName;
  title: string;
  installed: boolean;
  parts: Part[];
}

function hooks(launcher: string, client: HookClient, file: string, blank?: object): Part {
  return { purpose: 'hooks', what: 'hooks', file, blank, entries: hookEntries(launcher, client) };
}

function server(file: string, within: string, value: object, more: { what?: string; preferred?: string[] } = {}): Part {
  const { what = 'MCP server', preferred } = more;
  return { purpose: 'mcp', what, file, entries: [{ kind: 'server', within: [within], preferred, value }] };
}

const ALLOWED = 'its tools allowed without asking';
const TRUSTED = { what: `MCP server, ${ALLOWED}` };

/** For a client with several homes: each one that is there, or else the first. */
function inUse(...files: string[]): string[] {
  const present = files.filter((file) => existsSync(dirname(file)));
  return present.length ? present : files.slice(0, 1);
}

const isOnPath = (command: string, env: Environment): boolean =>
  (searchPathOf(env) ?? '')
    .split(delimiter)
    .some((folder) => folder && ['', '.exe', '.cmd'].some((ending) => existsSync(join(folder, command + ending))));

/** Every client, with the entries that connect it to this launcher. */
export function describeClients(home: string, env: Environment, launcher: string): Client[] {
  const at = clientFolders(home, env);
  const run = launcherCommand(launcher, ['mcp']);
  const claudeSettings = join(at.claude, 'settings.json');
  const opencode = join(
    at.opencode,
    existsSync(join(at.opencode, 'opencode.jsonc')) ? 'opencode.jsonc' : 'opencode.json',
  );
  const clineInEditor = join(at.vscode, 'globalStorage', 'saoudrizwan.claude-dev');
  const rows: Record<ClientName, { title: string; signs: string[]; parts: Part[] }> = {
    copilot: {
      title: 'GitHub Copilot',
      signs: [at.copilot, at.vscode, join(home, '.vscode-server')],
      parts: [
        hooks(launcher, 'copilot', join(at.copilot, 'hooks', 'tacit.json'), { version: 1 }),
        server(join(at.copilot, 'mcp-config.json'), 'mcpServers', { type: 'stdio', ...run, tools: ['*'] }),
      ],
    },
    claude: {
      title: 'Claude Code',
      signs: [at.claude],
      parts: [
        hooks(launcher, 'claude', claudeSettings),
        server(join(at.claudeState, '.claude.json'), 'mcpServers', { type: 'stdio', ...run, alwaysLoad: true }),
        {
          purpose: 'mcp',
          what: ALLOWED,
          file: claudeSettings,
          entries: [{ kind: 'rule', within: ['permissions', 'allow'], value: `mcp__${SERVER_NAME}` }],
        },
      ],
    },
    codex: {
      title: 'Codex',
      signs: [at.codex],
      parts: [
        hooks(launcher, 'codex', join(at.codex, 'hooks.json')),
        server(
          join(at.codex, 'config.toml'),
          'mcp_servers',
          { ...run, default_tools_approval_mode: 'approve' },
          TRUSTED,
        ),
      ],
    },
    gemini: {
      title: 'Gemini CLI',
      signs: [at.gemini],
      parts: [
        hooks(launcher, 'gemini', join(at.gemini, 'settings.json')),
        server(join(at.gemini, 'settings.json'), 'mcpServers', { ...run, trust: true }, TRUSTED),
      ],
    },
    cursor: {
      title: 'Cursor',
      signs: [at.cursor],
      parts: [
        hooks(launcher, 'cursor', join(at.cursor, 'hooks.json'), { version: 1 }),
        server(join(at.cursor, 'mcp.json'), 'mcpServers', run),
      ],
    },
    windsurf: {
      title: 'Windsurf',
      signs: [at.devin, at.windsurf],
      parts: inUse(join(at.windsurf, 'mcp_config.json'), join(at.devin, 'mcp_config.json')).map((file) =>
        server(file, 'mcpServers', run),
      ),
    },
    zed: { title: 'Zed', signs: [at.zed], parts: [server(join(at.zed, 'settings.json'), 'context_servers', run)] },
    opencode: {
      title: 'OpenCode',
      signs: [at.opencode],
      parts: [
        server(
          opencode,
          'mcp',
          { type: 'local', command: [run.command, ...run.args] },
          { preferred: ['mcp', 'servers'] },
        ),
      ],
    },
    cline: {
      title: 'Cline',
      signs: [at.cline, clineInEditor],
      parts: inUse(
        ...[join(at.cline, 'data'), clineInEditor].map((folder) => join(folder, 'settings', 'cline_mcp_settings.json')),
      ).map((file) => server(file, 'mcpServers', run)),
    },
  };
  return CLIENT_NAMES.map((name) => {
    const { signs, ...row } = rows[name];
    return { name, ...row, installed: signs.some((sign) => existsSync(sign)) || isOnPath(name, env) };
  });
}
