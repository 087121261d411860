import { keyIsSlow, noteSlowKey, slowKeyFile } from '../../adapters/agents/hook-notes.js';
import type { Fields } from '../../adapters/agents/json-values.js';
import type { SlotType } from '../../core/keys/slots.js';
import { readManifest } from '../../core/store/manifest.js';
import { findStorePlace, userStoreFolder } from '../../operations/workspace/store-places.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { HookFault, within } from './fault.js';

// In milliseconds. A password manager's command may need seconds when all is well.
const KEYCHAIN_WAIT = 800;
const COMMAND_WAIT = 5000;

/** The places that may be asked for a key. A key file is tried first, and makes nobody wait. */
function slotsToAsk({ project, folders, settings }: Workspace): SlotType[] {
  return [project && findStorePlace(project, folders, settings.store)?.folder, userStoreFolder(folders)]
    .map((folder) => (folder && readManifest(folder)?.slots.map(({ type }) => type)) || [])
    .flatMap((types) => (types.includes('file') ? [] : types));
}

const waitFor = (slots: SlotType[]): number | undefined =>
  slots.includes('command') ? COMMAND_WAIT : slots.includes('keychain') ? KEYCHAIN_WAIT : undefined;

const slowKey = (wait: number): HookFault => new HookFault('slow_key', `Its key took more than ${wait} ms to fetch.`);

/** Fails if opening a store takes longer than a hook would wait. */
export async function inTime<T>(workspace: Workspace, open: () => Promise<T>): Promise<T> {
  const wait = waitFor(slotsToAsk(workspace));
  return wait ? within(wait, () => slowKey(wait), open()) : open();
}

export async function openStores(workspace: Workspace, payload: Fields): Promise<unknown> {
  const { folders } = workspace;
  const slots = slotsToAsk(workspace);
  const wait = waitFor(slots);
  if (!wait) return workspace.stores();
  if (keyIsSlow(folders)) throw slowKey(wait);
  // Only the Secret Service can leave this process stuck in native code.
  if (slots.includes('keychain') && !['win32', 'darwin'].includes(process.platform)) {
    const { ensureSupervised, startWatchdog } = await import('./watchdog.js');
    ensureSupervised(payload);
    const callOff = startWatchdog(wait, slowKeyFile(folders));
    return workspace.stores().finally(callOff);
  }
  const giveUp = (): HookFault => {
    noteSlowKey(folders);
    return slowKey(wait);
  };
  return within(wait, giveUp, workspace.stores());
}
