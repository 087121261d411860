import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { connect } from '../../core/store/connection.js';
import { validate } from '../../core/validate.js';
import { rows } from './fields.js';
import { readJson } from './files.js';

const TABLES = {
  observations: 'observations',
  summaries: 'session_summaries',
  sessions: 'sdk_sessions',
  prompts: 'user_prompts',
};

export type Tables = Record<keyof typeof TABLES, unknown[]>;

const maybeRows = z._default(rows, []);
const exportSchema = z.object({ observations: rows, summaries: maybeRows, sessions: maybeRows, prompts: maybeRows });

/** Opening a resting WAL database, even to read, leaves two files beside it. So that one is read as an image in memory. */
function imageOrPath(file: string): Buffer | string {
  if (existsSync(`${file}-wal`)) return file;
  // These two header bytes select the journal, and an image cannot have a WAL.
  const image = readFileSync(file);
  return image.length > 20 ? image.fill(1, 18, 20) : image;
}

/** Columns differ between versions, hence `*`. */
export function readTables(file: string): Tables {
  if (/\.json$/i.test(file)) return validate(exportSchema, readJson(file), 'export');
  const database = connect(imageOrPath(file), { readonly: true });
  try {
    const present = database.prepare('SELECT name FROM sqlite_master').pluck().all();
    if (!present.includes(TABLES.observations))
      throw new TacitError('invalid_input', 'The database has no "observations" table.');
    const all = (table: string): unknown[] =>
      present.includes(table) ? database.prepare(`SELECT * FROM ${table}`).all() : [];
    return Object.fromEntries(Object.entries(TABLES).map(([name, table]) => [name, all(table)])) as Tables;
  } finally {
    database.close();
  }
}
