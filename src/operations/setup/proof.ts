import type { Client } from '../../adapters/agents/clients.js';
import type { HookClient } from '../../adapters/agents/hook-protocol.js';
import { codexTrustsHooks, disablesHooks } from '../../adapters/agents/hook-switches.js';
import { launcherFile } from '../../adapters/agents/launcher.js';
import { type Probed, probeHook } from '../../adapters/agents/probes.js';
import type { Finding } from '../admin/findings.js';
import type { Workspace } from '../workspace/workspace.js';

/** Runs a client's own hook command from a bare environment. */
export function proveHook({ folders, env, cwd }: Workspace, client: HookClient): Promise<Probed> {
  return probeHook(launcherFile(folders), client, cwd ?? folders.home, env);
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

/** What keeps a client from running hooks that are in place. */
export function hookObstacles({ name, title, parts }: Client): Finding[] {
  const file = parts.find(({ purpose }) => purpose === 'hooks')?.file;
  const warning = (detail: string, hint: string): Finding[] => [{ name: title, state: 'warning', detail, hint }];
  if (file && name === 'codex' && !codexTrustsHooks(file))
    return warning('Codex runs no hook until you trust it.', "Start Codex, enter /hooks and trust Tacit's hooks.");
  if (file && disablesHooks(file))
    return warning(`${file} turns all hooks off.`, 'Until they are on, nothing is recalled or captured automatically.');
  return [];
}
