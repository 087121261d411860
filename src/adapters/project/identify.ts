// Decides which project a repository belongs to, when it is new, has moved, or has changed its remote.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { publishFolder, writePrivateFile } from '../../core/disk.js';
import { TacitError } from '../../core/errors.js';
import { derivedId, newId } from '../../core/memory/ids.js';
import type { Folders } from '../folders.js';
import type { Repository } from '../git/layout.js';
import { tryGit } from '../git/run.js';
import { cloneStamp, folderId, mainRoot } from './find.js';
import { allRecords, type Clone, markerFile, readMarker, readRecord, writeRecord } from './records.js';
import { remoteOf } from './remote.js';

async function rootCommitOf({ root, commonDir }: Repository): Promise<string | undefined> {
  if (existsSync(join(commonDir, 'shallow'))) return undefined;
  const { status, stdout } = await tryGit(root, ['rev-list', '--first-parent', '--max-parents=0', 'HEAD']);
  return status === 0 ? stdout.trim() : undefined;
}

async function inspect(repository: Repository, earlier?: Clone): Promise<Clone> {
  const stamp = await cloneStamp(repository);
  const [remote, rootCommit] = await Promise.all([
    remoteOf(repository.commonDir),
    earlier?.rootCommit ?? rootCommitOf(repository),
  ]);
  return { commonDir: repository.commonDir, stamp, remote, rootCommit };
}

export const isAlive = (clone: Clone, id: string): boolean => readMarker(clone.commonDir) === id;

interface Identity {
  id: string;
  resembles?: string;
}

/** A fresh clone joins a project only when root commit and remote both agree. */
async function identifyUnmarked(clone: Clone, repository: Repository, folders: Folders): Promise<Identity> {
  const beforeGit = folderId(folders, repository.root);
  if (readRecord(folders, beforeGit)) return { id: beforeGit };
  let resembles: string | undefined;
  for (const { id, clones } of allRecords(folders)) {
    for (const other of clones) {
      const sameRoot = clone.rootCommit !== undefined && other.rootCommit === clone.rootCommit;
      const remote = sameRoot && isAlive(other, id) ? await remoteOf(other.commonDir) : other.remote;
      const sameRemote = clone.remote !== undefined && remote === clone.remote;
      if (sameRoot && sameRemote) return { id };
      if (sameRoot || sameRemote) resembles = id;
    }
  }
  return { id: newId(), resembles };
}

/** The oldest living clone keeps the id. Another shares it only while it has the same remote, or as the user linked it. */
async function identifyMarked(id: string, clone: Clone, clones: Clone[]): Promise<Identity> {
  const oldest = clones.find((other) => isAlive(other, id));
  const earlier = clones.find((other) => other.commonDir === clone.commonDir);
  if (!oldest || oldest === earlier || (earlier && earlier.remote === clone.remote)) return { id };
  if (clone.remote && clone.remote === (await remoteOf(oldest.commonDir))) return { id };
  // Derived, so that processes which notice at the same moment agree.
  return { id: derivedId('copy', id, clone.commonDir, clone.stamp), resembles: id };
}

function enrol({ id, resembles }: Identity, clone: Clone, repository: Repository, folders: Folders): void {
  const record = readRecord(folders, id);
  // A clone that is gone is kept only while nothing lives, so that cloning again finds the project.
  const clones = (record?.clones ?? []).filter((other) => isAlive(other, id));
  const position = clones.findIndex((other) => other.commonDir === clone.commonDir);
  clones[position < 0 ? clones.length : position] = clone;
  writeRecord(folders, id, { name: basename(mainRoot(repository)), clones, resembles: resembles ?? record?.resembles });
}

export async function identify(repository: Repository, folders: Folders): Promise<string> {
  const marker = markerFile(repository.commonDir);
  const marked = readMarker(repository.commonDir);
  const clones = (marked && readRecord(folders, marked)?.clones) || [];
  const clone = await inspect(
    repository,
    clones.find((other) => other.commonDir === repository.commonDir),
  );
  const identity = marked
    ? await identifyMarked(marked, clone, clones)
    : await identifyUnmarked(clone, repository, folders);
  if (marked) {
    if (identity.id !== marked) writePrivateFile(marker, `${identity.id}\n`);
  } else if (
    !publishFolder(dirname(marker), (draft) => writePrivateFile(join(draft, basename(marker)), `${identity.id}\n`))
  ) {
    if (readMarker(repository.commonDir)) return identify(repository, folders);
    throw new TacitError('store_damaged', `${marker} does not hold a project id.`, {
      hint: `Remove ${dirname(marker)}, then see \`tacit project list\` and \`tacit project link\`.`,
    });
  }
  enrol(identity, clone, repository, folders);
  return identity.id;
}

/** Settles by hand which project a repository belongs to. */
export async function assignProject(repository: Repository, id: string, folders: Folders): Promise<void> {
  const clone = await inspect(repository);
  writePrivateFile(markerFile(repository.commonDir), `${id}\n`);
  enrol({ id }, clone, repository, folders);
}
