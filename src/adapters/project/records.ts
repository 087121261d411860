import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfAny, stampOf } from '../../core/disk.js';
import { readJsonFile, writeJsonFile } from '../../core/json-file.js';
import { ID_PATTERN } from '../../core/memory/ids.js';
import type { Folders } from '../folders.js';

/** One clone of a project, as it was last seen. */
export interface Clone {
  commonDir: string;
  /** Changes when the remote or the root commit may have. */
  stamp: string;
  /** A hash, since a remote's URL can hold a token. */
  remote?: string;
  /** Unknown in an empty or shallow repository. */
  rootCommit?: string;
}

export interface ProjectRecord {
  name: string;
  /** Oldest first. Empty for a folder without git. */
  clones: Clone[];
  /** A project that this one was kept apart from, in doubt. */
  resembles?: string;
}

export const projectFolder = ({ data }: Folders, id: string): string => join(data, 'projects', id);
export const recordFile = (folders: Folders, id: string): string => join(projectFolder(folders, id), 'project.json');

export const readRecord = (folders: Folders, id: string): ProjectRecord | undefined =>
  readJsonFile(recordFile(folders, id));
export const writeRecord = (folders: Folders, id: string, record: ProjectRecord): void =>
  writeJsonFile(recordFile(folders, id), record);

export function allRecords(folders: Folders): (ProjectRecord & { id: string })[] {
  const parent = join(folders.data, 'projects');
  return (stampOf(parent) ? readdirSync(parent) : [])
    .filter((id) => ID_PATTERN.test(id))
    .flatMap((id) => {
      const record = readRecord(folders, id);
      return record ? [{ id, ...record }] : [];
    });
}

/** The id lies in a folder of its own because a folder can be published atomically on every file system. */
export const markerFile = (commonDir: string): string => join(commonDir, 'tacit-project', 'id');

export function readMarker(commonDir: string): string | undefined {
  const id = readTextIfAny(markerFile(commonDir))?.trim();
  return id && ID_PATTERN.test(id) ? id : undefined;
}
