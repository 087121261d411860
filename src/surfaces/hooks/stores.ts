import { endKeychainWait, keychainWaitAge, startKeychainWait } from '../../adapters/agents/hook-notes.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { HookFault, within } from './fault.js';

const KEY_WAIT = 700;
const STUCK_AFTER = 3000;
const PAUSE = 5 * 60_000;

const slowKey = (): HookFault => new HookFault('slow_key', `Its key took more than ${KEY_WAIT} ms to fetch.`);

export const withKey = <T>(opening: Promise<T>): Promise<T> => within(KEY_WAIT, slowKey, opening);

/**
 * A keychain that does not answer blocks in native code, where no timer can end the process, until the client kills
 * it. The note that such a hook leaves behind keeps those after it from waiting too.
 */
export async function openStores(workspace: Workspace): Promise<unknown> {
  const { folders, settings } = workspace;
  if (folders.tacitHome || settings.keyCommand) return withKey(workspace.stores());
  const waited = keychainWaitAge(folders);
  if (waited > STUCK_AFTER && waited < PAUSE) throw slowKey();
  startKeychainWait(folders);
  return withKey(workspace.stores().finally(() => endKeychainWait(folders)));
}
