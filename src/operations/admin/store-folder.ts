import { stampOf } from '../../core/disk.js';
import { type Manifest, readManifest } from '../../core/store/manifest.js';
import { findStorePlace, userStoreFolder } from '../workspace/store-places.js';
import type { Workspace } from '../workspace/workspace.js';

/** Where a store is, without opening it: for work on one that may not open. */
export function storeFolder(workspace: Workspace, scope: 'repo' | 'user'): string | undefined {
  const { folders, settings } = workspace;
  if (scope === 'repo') return findStorePlace(workspace.requireProject(), folders, settings.store)?.folder;
  return stampOf(userStoreFolder(folders)) ? userStoreFolder(folders) : undefined;
}

export function manifestIfReadable(folder: string): Manifest | undefined {
  try {
    return readManifest(folder);
  } catch {
    return undefined;
  }
}
