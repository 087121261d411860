import { dirname, isAbsolute, join } from 'node:path';
import type { Folders } from '../../adapters/folders.js';
import { mainRoot, type Project } from '../../adapters/project/find.js';
import { allRecords, projectFolder, readRecord, writeRecord } from '../../adapters/project/records.js';
import { stampOf } from '../../core/disk.js';
import { TacitError } from '../../core/errors.js';
import { readJsonFile, writeJsonFile } from '../../core/json-file.js';
import { manifestFile } from '../../core/store/manifest.js';

const IN_REPOSITORY = '.tacit';

export const userStoreFolder = ({ data }: Folders): string => join(data, 'user');

/** Where a value of the `store` setting puts this project's store. */
export function folderForSetting(setting: string, project: Project, folders: Folders): string {
  if (setting === 'data') return join(projectFolder(folders, project.id), 'store');
  if (setting === 'repo') return join(project.repository ? mainRoot(project.repository) : project.root, IN_REPOSITORY);
  if (isAbsolute(setting)) return join(setting, project.id);
  throw new TacitError('invalid_input', `store: expected data, repo or an absolute path, but got "${setting}".`);
}

const placesFile = (project: Pick<Project, 'id'>, folders: Folders): string =>
  join(projectFolder(folders, project.id), 'places.json');

interface Places {
  /** Values of the `store` setting: one, or during a move the old and then the new. */
  settings: string[];
  /** Where they led, since `repo` leads elsewhere from another clone. */
  folders: string[];
}

/** Recorded so that a store which is out of reach is an error, and never the start of an empty one. */
export function recordPlaces(project: Project, folders: Folders, places: StorePlace[]): void {
  if (!readRecord(folders, project.id)) writeRecord(folders, project.id, { name: project.name, clones: [] });
  const recorded: Places = {
    settings: places.map(({ setting }) => setting),
    folders: places.map(({ folder }) => folder),
  };
  writeJsonFile(placesFile(project, folders), recorded);
}

export interface StorePlace {
  setting: string;
  folder: string;
}

export const hasRecordedPlace = (project: Project, folders: Folders): boolean =>
  stampOf(placesFile(project, folders)) !== '';

/** Where the project's store is or ought to be found, or undefined when it never had one. */
export function findStorePlace(project: Project, folders: Folders, setting: string): StorePlace | undefined {
  const recorded = readJsonFile<Places>(placesFile(project, folders));
  const placeOf = (value: string): StorePlace => ({
    setting: value,
    folder: folderForSetting(value, project, folders),
  });
  const candidates = recorded
    ? recorded.settings.flatMap((value, index) => [
        { setting: value, folder: recorded.folders[index]! },
        placeOf(value),
      ])
    : [placeOf('data'), placeOf(setting)];
  const live = candidates.find(({ folder }) => stampOf(manifestFile(folder)));
  return live ?? (recorded ? candidates.at(-1) : candidates.find(({ folder }) => stampOf(folder)));
}

/** Every folder where a project on this machine may have its store. */
export function knownStoreFolders(folders: Folders): string[] {
  return allRecords(folders).flatMap((record) => [
    ...(readJsonFile<Places>(placesFile(record, folders))?.folders ?? []),
    ...record.clones.map(({ commonDir }) => join(dirname(commonDir), IN_REPOSITORY)),
  ]);
}
