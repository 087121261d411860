import type { Store } from '../../core/store/store.js';
import type { Workspace } from '../workspace/workspace.js';

/** Starts the background work that new memories call for. It never fails or delays the save. */
export function afterSave(_workspace: Workspace, _store: Store): Promise<void> {
  return Promise.resolve();
}
