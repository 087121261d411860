import { CHAT_TABLES } from '../chats/tables.js';
import { TacitError } from '../errors.js';
import { JOB_TABLES } from '../jobs/tables.js';
import { SEARCH_TABLES } from '../search/tables.js';
import { SHARING_TABLES } from '../sharing/tables.js';
import { STANDING_TABLES } from '../standing/tables.js';
import { GIT_TABLES } from '../tasks/tables.js';
import type { Store } from './store.js';
import { MEMORY_TABLES } from './tables.js';

export interface Migration {
  sql: string;
  /** The oldest format whose code may still use the store afterwards. An additive step keeps the previous value. */
  oldestReader: number;
}

/** Step N takes a store to format N. A released step never changes: add a new one. */
export const MIGRATIONS: readonly Migration[] = [
  {
    sql: MEMORY_TABLES + SEARCH_TABLES + STANDING_TABLES + GIT_TABLES + CHAT_TABLES + JOB_TABLES + SHARING_TABLES,
    oldestReader: 1,
  },
];

export const formatOf = (store: Store): number => store.value<number>('PRAGMA user_version')!;

export function migrate(store: Store, migrations = MIGRATIONS): void {
  const format = formatOf(store);
  if (format > migrations.length && store.state<number>('oldestReader')! > migrations.length) {
    throw new TacitError(
      'store_too_new',
      `The store in ${store.folder} was upgraded by a newer Tacit (format ${format}).`,
      {
        hint: 'Update Tacit, both the command and the editor extension.',
      },
    );
  }
  if (format >= migrations.length) return;
  store.write(() => {
    // Read again under the lock: a racing process may have done the work.
    for (const [index, { sql, oldestReader }] of [...migrations.entries()].slice(formatOf(store))) {
      store.connection.exec(`${sql}; PRAGMA user_version = ${index + 1}`);
      store.setState('oldestReader', oldestReader);
    }
  });
}
