import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flush, PRIVATE_FILE } from '../disk.js';
import { type Connection, keyLiteral, openConnection } from './connection.js';
import { asDamage, type Store } from './store.js';

export function withConnection<T>(file: string, key: Buffer, patience: number, use: (connection: Connection) => T): T {
  const connection = openConnection(file, key, patience);
  try {
    return use(connection);
  } finally {
    connection.close();
  }
}

export function removeDatabase(file: string): void {
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(file + suffix, { force: true });
}

/** Writes an encrypted copy of all that is committed. It reads through a connection of its own, so the caller may hold the write lock. */
export function copyDatabase(store: Store, target: string, key = store.key): void {
  try {
    writeFileSync(target, '', { mode: PRIVATE_FILE, flag: 'wx' });
    const source = join(store.folder, store.manifest.database);
    withConnection(source, store.key, store.patience, (connection) => connection.prepare('VACUUM INTO ?').run(target));
    withConnection(target, store.key, 0, (connection) => {
      if (key !== store.key) connection.pragma(`rekey = ${keyLiteral(key)}`);
      connection.pragma('journal_mode = WAL');
    });
    flush(target);
  } catch (error) {
    removeDatabase(target);
    throw asDamage(store.folder, error);
  }
}
