import type { Kind, Scope } from '../memory/memory.js';

export interface Filters {
  kinds?: Kind[];
  /** All of them must be present. */
  tags?: string[];
  scope?: Scope;
  /** A file or folder, relative to the project root. */
  file?: string;
  since?: string;
  until?: string;
  /** The current conversation. Session memory of any other is never seen. */
  session?: string;
}

const SESSION_ROWS = `SELECT seq FROM memories WHERE scope = 'session'`;
/** Besides session memory, a store holds one scope. */
const STORE_SCOPE = `(SELECT scope FROM memories WHERE scope <> 'session' LIMIT 1)`;

/** A condition on memory `m`, with its values. Indexes alone can answer it, since reading every row is 50 times slower. */
export function filterCondition({ kinds, tags = [], scope, file, since, until, session }: Filters): {
  sql: string;
  values: unknown[];
} {
  const parts: [string, ...unknown[]][] = [[`m.seq NOT IN (${SESSION_ROWS} AND session <> ?)`, session ?? '']];
  if (kinds?.length) parts.push([`m.kind IN (${kinds.map(() => '?').join()})`, ...kinds]);
  if (scope === 'session') parts.push([`m.seq IN (${SESSION_ROWS})`]);
  else if (scope) parts.push([`${STORE_SCOPE} = ? AND m.seq NOT IN (${SESSION_ROWS})`, scope]);
  if (since) parts.push(['m.time >= ?', Date.parse(since)]);
  if (until) parts.push(['m.time <= ?', Date.parse(until)]);
  for (const tag of tags) parts.push(['m.seq IN (SELECT seq FROM links WHERE node = ?)', `tag:${tag}`]);
  if (file) {
    // '0' follows '/' in byte order, so the range holds exactly what is inside the folder.
    const inside = 'm.seq IN (SELECT seq FROM links WHERE node = ? OR (node > ? AND node < ?))';
    parts.push([inside, `file:${file}`, `file:${file}/`, `file:${file}0`]);
  }
  return { sql: parts.map(([sql]) => sql).join(' AND '), values: parts.flatMap(([, ...values]) => values) };
}
