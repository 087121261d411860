import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, stampOf } from '../disk.js';
import { refetchLost } from '../sharing/ledger.js';
import { type Backup, damagedFolder, listBackups, openBackup } from './backups.js';
import { copyDatabase } from './copy.js';
import { createDatabase, newDatabaseName } from './create.js';
import { unlessDamaged } from './damaged-reads.js';
import { checkIntegrity } from './integrity.js';
import { unlessOpen } from './leftovers.js';
import { DATABASE_NAME, type Manifest, manifestFile, writeManifest } from './manifest.js';
import { openDatabase } from './open.js';
import { salvage, type Salvage } from './salvage.js';

export interface Recovery extends Salvage {
  backupTime: string | null;
  memories: number;
}

interface Owner {
  manifest: Manifest;
  key: Buffer;
  patience: number;
}

function copyBackup(folder: string, backup: Backup, owner: Owner, target: string): boolean {
  const copied = unlessDamaged(() => {
    const opened = openBackup(folder, backup, owner);
    try {
      checkIntegrity(opened);
      copyDatabase(opened, target);
      return true;
    } finally {
      opened.close();
    }
  });
  return copied ?? false;
}

/** Builds a new database from the newest sound backup and the readable rest, then points the manifest at it. */
export function recoverStore(folder: string, owner: Owner): Recovery {
  const manifest = { ...owner.manifest, database: newDatabaseName() };
  const backup = listBackups(folder).find((candidate) =>
    copyBackup(folder, candidate, owner, join(folder, manifest.database)),
  );
  if (!backup) createDatabase(folder, manifest, owner.key);
  const opening = { ...owner, folder, stamp: stampOf(manifestFile(folder)) };
  const source = unlessDamaged(() => openDatabase(opening));
  // The lock keeps others from writing after we have read. It needs its own connection, since a transaction that has
  // met damage refuses all further reads.
  const guard = source && openDatabase(opening);
  const target = openDatabase({ ...opening, manifest });
  let recovery: Recovery;
  try {
    unlessDamaged(() => guard?.lock());
    const salvaged = salvage(source, target);
    refetchLost(target);
    const memories = target.value<number>('SELECT count(*) FROM memories')!;
    recovery = { ...salvaged, memories, backupTime: backup ? new Date(backup.time).toISOString() : null };
    writeManifest(folder, manifest);
  } finally {
    guard?.close();
    source?.close();
    target.close();
  }
  makePrivateFolder(damagedFolder(folder));
  for (const name of readdirSync(folder).filter(
    (file) => DATABASE_NAME.test(file) && !file.startsWith(manifest.database),
  )) {
    unlessOpen(() => renameSync(join(folder, name), join(damagedFolder(folder), name)));
  }
  return recovery;
}
