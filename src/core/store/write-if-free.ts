import { codeOf } from '../errors.js';
import type { Store } from './store.js';

const OBSTACLES = /^SQLITE_(?:BUSY|FULL|READONLY|IOERR)/;

/**
 * Saves what can be worked out again, on behalf of a read. It neither waits for other writers nor for the disk, and
 * gives up quietly when the store cannot be written.
 */
export function writeIfFree(store: Store, work: () => void): void {
  const { connection } = store;
  if (connection.inTransaction) return work();
  try {
    connection.exec('PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE');
    if (store.replaced) return;
    work();
    connection.exec('COMMIT');
  } catch (error) {
    if (!OBSTACLES.test(codeOf(error) ?? '')) throw error;
  } finally {
    if (connection.inTransaction) connection.exec('ROLLBACK');
    connection.exec('PRAGMA synchronous = FULL');
  }
}
