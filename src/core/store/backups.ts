import { readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, stampOf } from '../disk.js';
import { codeOf } from '../errors.js';
import { newId } from '../memory/ids.js';
import { DAY, HOUR } from '../time.js';
import { copyDatabase, removeDatabase } from './copy.js';
import { type Manifest, manifestFile, writeManifest } from './manifest.js';
import { openDatabase } from './open.js';
import type { Store } from './store.js';

export interface Backup {
  name: string;
  time: number;
}

const KEPT = 2;

export const backupsFolder = (storeFolder: string): string => join(storeFolder, 'backups');

export const damagedFolder = (storeFolder: string): string => join(storeFolder, 'damaged');

const namesIn = (folder: string): string[] => (stampOf(folder) ? readdirSync(folder) : []);

/** Newest first. */
export function listBackups(storeFolder: string): Backup[] {
  return namesIn(backupsFolder(storeFolder))
    .filter((name) => /^memory-\d+\.db$/.test(name))
    .map((name) => ({ name, time: Number(/\d+/.exec(name)![0]) }))
    .sort((a, b) => b.time - a.time);
}

export function openBackup(
  storeFolder: string,
  { name }: Backup,
  owner: { manifest: Manifest; key: Buffer; patience: number },
): Store {
  const folder = backupsFolder(storeFolder);
  const manifest = { ...owner.manifest, database: name };
  return openDatabase({
    folder,
    manifest,
    stamp: stampOf(manifestFile(folder)),
    key: owner.key,
    patience: owner.patience,
  });
}

const tombstoneCount = (store: Store): number => store.value<number>('SELECT count(*) FROM tombstones')!;

/** Copying reads and authenticates every page, so a damaged store never displaces a good backup. */
export function takeBackup(store: Store): void {
  const folder = backupsFolder(store.folder);
  makePrivateFolder(folder);
  const draft = join(folder, `draft-${newId()}`);
  const forgotten = tombstoneCount(store);
  copyDatabase(store, draft);
  try {
    store.write(() => {
      // What was forgotten while the copy ran is still in it.
      if (tombstoneCount(store) !== forgotten) return;
      writeManifest(folder, store.manifest);
      renameSync(draft, join(folder, `memory-${Date.now()}.db`));
      for (const { name } of listBackups(store.folder).slice(KEPT)) removeDatabase(join(folder, name));
    });
  } finally {
    removeDatabase(draft);
  }
  removeDrafts(folder, Date.now() - HOUR);
}

/** A killed process can leave a half-made copy behind. */
function removeDrafts(folder: string, before: number): void {
  for (const name of namesIn(folder).filter((name) => name.startsWith('draft-'))) {
    const file = join(folder, name);
    if ((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? before) < before) removeDatabase(file);
  }
}

export const backupIsDue = (store: Store): boolean => Date.now() - (listBackups(store.folder)[0]?.time ?? 0) > DAY;

/** A copy that cannot be opened to erase from it is removed instead, as is a damaged store that recovery set aside. */
export function eraseFromBackups(store: Store, erase: (backup: Store) => unknown): void {
  rmSync(damagedFolder(store.folder), { recursive: true, force: true });
  removeDrafts(backupsFolder(store.folder), Infinity);
  for (const backup of listBackups(store.folder)) {
    let opened: Store | undefined;
    try {
      opened = openBackup(store.folder, backup, store);
      erase(opened);
      opened.close();
    } catch (error) {
      opened?.close();
      if (codeOf(error) === 'store_too_new') throw error;
      removeDatabase(join(backupsFolder(store.folder), backup.name));
    }
  }
}
