import { createLocalSlot, createProjectSlot, type KeySources, openSecrets } from '../../adapters/keys/secrets.js';
import type { Project } from '../../adapters/project/find.js';
import { stampOf } from '../../core/disk.js';
import type { ResolvedSettings } from '../../core/settings/settings.js';
import { openStore } from '../../core/store/open.js';
import type { Store } from '../../core/store/store.js';
import { findStorePlace, folderForSetting, hasRecordedPlace, recordPlaces, userStoreFolder } from './store-places.js';

export interface StoreOpening extends KeySources {
  patience: number;
  create: boolean;
}

const loadCreate = async () => (await import('../../core/store/create.js')).createStore;

export async function openUserStore(opening: StoreOpening): Promise<Store | undefined> {
  const folder = userStoreFolder(opening.folders);
  const secrets = openSecrets(opening);
  if (!stampOf(folder)) {
    if (!opening.create) return undefined;
    await (
      await loadCreate()
    )(folder, secrets, (key) => createLocalSlot(key, opening));
  }
  return openStore(folder, secrets, opening.patience);
}

/** A store moves when the `store` setting is given and differs. The default moves nothing, since a bare environment sees only that. */
export async function openProjectStore(
  project: Project,
  settings: ResolvedSettings,
  opening: StoreOpening,
): Promise<Store | undefined> {
  const { folders, patience } = opening;
  const secrets = openSecrets(opening);
  const setting = settings.values.store;
  const wanted = { setting, folder: folderForSetting(setting, project, folders) };
  const place = findStorePlace(project, folders, setting);
  if (!place) {
    if (!opening.create) return undefined;
    await (
      await loadCreate()
    )(wanted.folder, secrets, (key) => createProjectSlot(key, opening));
    recordPlaces(project, folders, [wanted]);
    return openStore(wanted.folder, secrets, patience);
  }
  const store = await openStore(place.folder, secrets, patience);
  if (!hasRecordedPlace(project, folders)) recordPlaces(project, folders, [place]);
  if (settings.sources.store === 'default' || place.setting === setting || place.folder === wanted.folder) return store;
  try {
    recordPlaces(project, folders, [place, wanted]);
    (await import('../../core/store/move.js')).moveStore(store, wanted.folder);
  } finally {
    store.close();
  }
  recordPlaces(project, folders, [wanted]);
  return openStore(wanted.folder, secrets, patience);
}
