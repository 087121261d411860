import { join } from 'node:path';
import { clientFolders } from '../../adapters/agents/client-folders.js';
import type { Client } from '../../adapters/agents/clients.js';
import { hookCommand } from '../../adapters/agents/commands.js';
import { disablesHooks, ourHookPositions } from '../../adapters/agents/config/json-format.js';
import { parseToml } from '../../adapters/agents/config/toml-format.js';
import type { HookClient } from '../../adapters/agents/hook-protocol.js';
import { fieldsOf } from '../../adapters/agents/json-values.js';
import { launcherFile } from '../../adapters/agents/launcher.js';
import { inShell, type Probed, probeHook } from '../../adapters/agents/probes.js';
import { readUserFile } from '../../adapters/agents/user-files.js';
import type { Finding } from '../admin/findings.js';
import type { Workspace } from '../workspace/workspace.js';

/** Runs a client's own hook command from a bare environment. */
export function proveHook({ folders, env, cwd }: Workspace, client: HookClient): Promise<Probed> {
  const launcher = launcherFile(folders);
  return probeHook(inShell(hookCommand(launcher, client, 'start'), launcher), cwd ?? folders.home, env);
}

export const isKeyFault = ({ code }: Probed['closed'][number]): boolean =>
  ['key_missing', 'key_wrong', 'slow_key'].includes(code);

export function closedStoreFindings({ closed }: Probed): Finding[] {
  return closed.map((store) => {
    const add = (place: string): string => `\`tacit key add ${place}${store.scope === 'user' ? ' --user' : ''}\``;
    return {
      name: 'Access for agents',
      state: 'warning',
      detail: `Agents that start Tacit without your shell's variables cannot open the ${store.scope === 'user' ? 'user' : 'project'} store. ${store.message}`,
      hint: isKeyFault(store) ? `Keep its key in one more place: ${add('keychain')} or ${add('file')}.` : undefined,
    };
  });
}

/** Codex skips every hook, without a word, until the user has trusted it. It names each by file, event and position. */
function codexTrustFindings({ folders, env }: Workspace): Finding[] {
  const folder = clientFolders(folders.home, env).codex;
  const read = (name: string): string => readUserFile(join(folder, name)) ?? '';
  const trusted = fieldsOf(fieldsOf(parseToml(read('config.toml')).hooks).state);
  const isTrusted = ourHookPositions(read('hooks.json')).every(([event, ...position]) => {
    const key = `hooks.json:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:${position.join(':')}`;
    return Object.entries(trusted).some(
      ([name, state]) => name.endsWith(key) && fieldsOf(state).trusted_hash && fieldsOf(state).enabled !== false,
    );
  });
  if (isTrusted) return [];
  return [
    {
      name: 'Codex',
      state: 'warning',
      detail: 'Codex runs no hook until you trust it.',
      hint: "Start Codex, enter /hooks and trust Tacit's hooks.",
    },
  ];
}

/** What keeps a client from running hooks that are in place. */
export function hookObstacles(workspace: Workspace, { name, title, parts }: Client): Finding[] {
  if (name === 'codex') return codexTrustFindings(workspace);
  return parts
    .filter(({ purpose, file }) => purpose === 'hooks' && disablesHooks(readUserFile(file) ?? '{}'))
    .map(({ file }) => ({
      name: title,
      state: 'warning',
      detail: `${file} turns all hooks off.`,
      hint: 'Until they are on, nothing is recalled or captured automatically.',
    }));
}
