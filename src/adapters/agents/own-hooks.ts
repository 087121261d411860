import { readTextIfAny } from '../../core/disk.js';
import type { Environment, Folders } from '../folders.js';
import { describeClients } from './clients.js';
import { runsLauncher } from './commands.js';
import type { HookClient } from './hook-protocol.js';
import { launcherFile } from './launcher.js';

/** Whether setup has put hooks into this client's own settings. */
export function hasOwnHooks(folders: Folders, env: Environment, client: HookClient): boolean {
  const { parts } = describeClients(folders.home, env, launcherFile(folders)).find(({ name }) => name === client)!;
  return parts.some(({ purpose, file }) => purpose === 'hooks' && runsLauncher(readTextIfAny(file)));
}
