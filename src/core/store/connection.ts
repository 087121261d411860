import Driver from 'better-sqlite3-multiple-ciphers';
import { pause } from '../disk.js';
import { codeOf, TacitError } from '../errors.js';

export type Connection = Driver.Database;

/** The one place where a database is opened. A buffer is read as a database in memory. */
export function connect(file: string | Buffer, options: Driver.Options): Connection {
  // Without this version of Node-API, the driver crashes the whole process.
  if (Number(process.versions.napi) < 10)
    throw new TacitError('unavailable', `Tacit needs Node 26 or later. This is Node ${process.versions.node}.`);
  return new Driver(file, options);
}

const FULL_CACHE = 'PRAGMA cache_size = -16384';

const SET_UP = `
  -- Sorts would otherwise spill plaintext into temporary files, and deleted text would linger in free pages.
  PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON;
  -- On macOS, only a full flush reaches the disk.
  PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
  PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8388608; ${FULL_CACHE}`;

/** Frees all but 2 MB of cached pages, and leaves room for the next large piece of work. */
export const trimCache = (connection: Connection): unknown =>
  connection.exec(`PRAGMA cache_size = -2048; ${FULL_CACHE}`);

export const keyLiteral = (key: Buffer): string => `'raw:${key.toString('hex')}'`;

/** Opens an existing file. `patience` is how many milliseconds to wait for other processes. */
export function openConnection(file: string, key: Buffer, patience: number): Connection {
  const connection = connect(file, { fileMustExist: true, timeout: 5 });
  try {
    connection.exec(`PRAGMA cipher = 'chacha20'; PRAGMA key = ${keyLiteral(key)}`);
    whenFree(patience, () => connection.exec(SET_UP));
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

export const busy = (): TacitError =>
  new TacitError('store_busy', 'Another process is keeping the store busy.', { hint: 'Try again in a moment.' });

/** Retries at short random intervals. SQLite's own growing waits let busy writers starve the rest for seconds. */
export function whenFree<T>(patience: number, attempt: () => T): T {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      const code = codeOf(error) ?? '';
      if (!code.startsWith('SQLITE_BUSY') && code !== 'store_busy') throw error;
      if (Date.now() >= deadline) throw busy();
      pause(Math.random() * 2);
    }
  }
}
