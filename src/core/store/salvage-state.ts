// Beside its memories, a store holds things that cannot be worked out again: keys, what is shared, what was pruned.
import { codeOf } from '../errors.js';
import { unlessDamaged } from './damaged-reads.js';
import type { Store } from './store.js';

const TEAM_TABLES = ['team_links', 'shared', 'team_records', 'quarantine'];
const OTHER_TABLES = [
  'session_use',
  'pruned_commits',
  'task_commits',
  'captured_commits',
  'distillates',
  'share_proposals',
];

/** These describe the backup's own vectors and commits. Its older cursors also let capture fill any gap. */
const OWN_STATE = `name = 'vector-space' OR (name LIKE 'history:%' AND name <> 'history:followed')`;

function insertRow(target: Store, table: string, row: object): void {
  const values: unknown[] = Object.values(row);
  try {
    target.run(`INSERT INTO ${table} VALUES (${values.map(() => '?').join()})`, ...values);
  } catch (error) {
    // The row belongs to a memory that was lost.
    if (codeOf(error) !== 'SQLITE_CONSTRAINT_FOREIGNKEY') throw error;
  }
}

/** Replaces the tables together, or returns false and leaves them all as the backup has them. */
function copyTables(source: Store | undefined, target: Store, tables: string[], condition = 'true'): boolean {
  const contents =
    source &&
    unlessDamaged(() => tables.map((table) => source.all<object>(`SELECT * FROM ${table} WHERE ${condition}`)));
  for (const [index, rows] of contents?.entries() ?? []) {
    target.run(`DELETE FROM ${tables[index]} WHERE ${condition}`);
    for (const row of rows) insertRow(target, tables[index]!, row);
  }
  return contents !== undefined;
}

/** Returns what could not be read and would be missed. */
export function salvageState(source: Store | undefined, target: Store): string[] {
  for (const table of OTHER_TABLES) copyTables(source, target, [table]);
  const team = copyTables(source, target, TEAM_TABLES);
  // The cursor of syncing is true only of the tables that it was saved with.
  const own = team ? OWN_STATE : `${OWN_STATE} OR name = 'team-sync'`;
  const state = copyTables(source, target, ['state'], `NOT (${own})`);
  return [...(state ? [] : ['API keys saved or teams joined']), ...(team ? [] : ['marks of sharing made'])];
}
