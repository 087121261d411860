import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { stampOf } from '../../core/disk.js';
import { TacitError } from '../../core/errors.js';
import { derivedId } from '../../core/memory/ids.js';
import type { Folders } from '../folders.js';
import { findRepository, readCheckout, type Repository } from '../git/layout.js';
import { ONLY_FROM_PATH } from '../programs.js';
import { readMarker, readRecord } from './records.js';

export interface Project {
  id: string;
  name: string;
  /** The real path of the worktree, or of a folder without git. */
  root: string;
  repository?: Repository;
  /** The id of a project that this one was kept apart from, in doubt. */
  resembles?: string;
}

const realPath = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);

/** The path from a folder down to something inside it, or undefined when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner.replaceAll(sep, '/');
}

function isHomeOrConfig(folder: string, home: string, { tacitHome, data, config }: Folders): boolean {
  if (dirname(folder) === folder || pathWithin(folder, home) !== undefined) return true;
  if (/^(\.|(Library|AppData)(\/|$))/.test(pathWithin(home, folder) ?? '')) return true;
  return (
    (tacitHome !== undefined && realPath(tacitHome) === folder) ||
    [data, config].some((own) => pathWithin(realPath(own), folder) !== undefined)
  );
}

/** A folder goes by its path. An id that moved into a repository with `git init` is passed over, as that may have left. */
export function folderId(folders: Folders, root: string, attempt = 0): string {
  const id = derivedId('folder', root, String(attempt));
  return readRecord(folders, id)?.clones.length ? folderId(folders, root, attempt + 1) : id;
}

export async function cloneStamp(repository: Repository): Promise<string> {
  const { commit } = await readCheckout(repository);
  return [
    stampOf(join(repository.commonDir, 'config')),
    existsSync(join(repository.commonDir, 'shallow')),
    Boolean(commit),
  ].join();
}

/** Worktrees share the name of the main one. */
export const mainRoot = ({ root, commonDir }: Repository): string =>
  basename(commonDir) === '.git' ? dirname(commonDir) : root;

export async function findProject(cwd: string, folders: Folders): Promise<Project | undefined> {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new TacitError('invalid_input', `${cwd} is not a folder.`);
  // From here on, programs are started in a folder that others may have written.
  Object.assign(process.env, ONLY_FROM_PATH);
  const [folder, home] = [realpathSync.native(cwd), realPath(folders.home)];
  const repository = findRepository(folder, home);
  if (!repository) {
    return isHomeOrConfig(folder, home, folders)
      ? undefined
      : { id: folderId(folders, folder), name: basename(folder), root: folder };
  }
  const stamp = await cloneStamp(repository);
  const marked = readMarker(repository.commonDir);
  const known =
    marked &&
    readRecord(folders, marked)?.clones.some(
      (clone) => clone.commonDir === repository.commonDir && clone.stamp === stamp,
    );
  const id = known ? marked : await (await import('./identify.js')).identify(repository, folders);
  return {
    id,
    name: basename(mainRoot(repository)),
    root: repository.root,
    repository,
    resembles: readRecord(folders, id)?.resembles,
  };
}
