import { TacitError } from '../errors.js';
import type { Memory, StoredMemory } from '../memory/memory.js';
import type { Store } from './store.js';

/** A memory together with the store that holds it. */
export interface Held {
  store: Store;
  memory: StoredMemory;
}

type ListField = 'tags' | 'files' | 'citations' | 'replaces';
type OptionalField = 'ref' | 'title' | 'branch' | 'commit' | 'task' | 'session' | 'speaker';
type Row = Pick<StoredMemory, 'seq' | 'id' | 'kind' | 'scope' | 'status' | 'author' | 'text' | 'storedAt'> &
  Record<ListField | OptionalField | 'details', string | null> & { time: number };

// One JSON value a row crosses from SQLite several times faster than twenty columns do.
const ROW = `json_object('seq', m.seq, 'id', m.id, 'ref', m.ref, 'kind', m.kind, 'scope', m.scope, 'status', m.status,
  'text', m.text, 'title', m.title, 'tags', m.tags, 'files', m.files, 'details', m.details, 'citations', m.citations,
  'replaces', m.replaces, 'time', m.time, 'storedAt', m.stored_at, 'author', m.author, 'branch', m.branch,
  'commit', m.commit_sha, 'task', m.task, 'session', m.session, 'speaker', m.speaker)`;

const parseList = <Item>(json: string | null): Item[] => (json ? (JSON.parse(json) as Item[]) : []);

function fromRow(json: string): StoredMemory {
  const row = JSON.parse(json) as Row;
  return {
    ...row,
    ref: row.ref ?? undefined,
    title: row.title ?? undefined,
    tags: parseList(row.tags),
    files: parseList(row.files),
    details: row.details ? (JSON.parse(row.details) as Memory['details']) : undefined,
    citations: parseList(row.citations),
    replaces: parseList(row.replaces),
    time: new Date(row.time).toISOString(),
    branch: row.branch ?? undefined,
    commit: row.commit ?? undefined,
    task: row.task ?? undefined,
    session: row.session ?? undefined,
    speaker: row.speaker ?? undefined,
  };
}

/** `clauses` follows `FROM memories m`: joins, conditions, order. */
export function selectMemories(store: Store, clauses: string, ...values: unknown[]): StoredMemory[] {
  return store.column<string>(`SELECT ${ROW} FROM memories m ${clauses}`, ...values).map(fromRow);
}

/** The same selection from several stores. */
export function selectHeld(stores: readonly Store[], clauses: string, ...values: unknown[]): Held[] {
  return stores.flatMap((store) => selectMemories(store, clauses, ...values).map((memory) => ({ store, memory })));
}

/** In the order given, without those that are gone. */
export function memoriesAt(store: Store, seqs: readonly number[]): StoredMemory[] {
  return selectMemories(
    store,
    'JOIN json_each(?) wanted ON m.seq = wanted.value ORDER BY wanted.key',
    JSON.stringify(seqs),
  );
}

/** Every memory, oldest row first, a page at a time so that other queries can run in between. */
export function* pagesOfMemories(store: Store, condition = 'true', ...values: unknown[]): Generator<StoredMemory[]> {
  for (let after = 0; ;) {
    const page = selectMemories(store, `WHERE m.seq > ? AND (${condition}) ORDER BY m.seq LIMIT 500`, after, ...values);
    if (!page.length) return;
    after = page.at(-1)!.seq;
    yield page;
  }
}

/** The memory without what only its store knows. */
export function portable({ seq, storedAt, ...memory }: StoredMemory): Memory {
  return memory;
}

export const SHORTEST_PREFIX = 4;

/** Finds a memory by its id or ref, or by the start of either, such as a short id or a short commit sha. */
export function findMemory(stores: readonly Store[], name: string): Held | undefined {
  const [exact] = selectHeld(stores, 'WHERE m.id = @name OR m.ref = @name', { name });
  if (exact || name.length < SHORTEST_PREFIX) return exact;
  const range = { from: name.toLowerCase(), to: `${name.toLowerCase()}~` };
  const startsWith = `WHERE m.id BETWEEN @from AND @to OR (m.ref BETWEEN @from AND @to AND +m.kind = 'commit') LIMIT 2`;
  const matches = selectHeld(stores, startsWith, range);
  if (matches.length < 2) return matches[0];
  const ids = matches.map(({ memory }) => memory.id).join(', ');
  throw new TacitError('ambiguous', `"${name}" matches more than one memory, among them ${ids}.`, {
    hint: 'Give more of the id.',
  });
}

/** The memories that directly replace this one, oldest first. More than one is a conflict. */
export function replacementsOf(stores: readonly Store[], { id, ref }: Pick<Memory, 'id' | 'ref'>): Held[] {
  const replacing =
    'WHERE m.seq IN (SELECT seq FROM replacements WHERE target IN (@id, @ref)) AND m.id <> @id ORDER BY m.time, m.seq';
  return selectHeld(stores, replacing, { id, ref: ref ?? id });
}

/** SQL that is true when memory `m` is neither saved as superseded nor replaced within its store. */
export const IS_CURRENT = `(m.status <> 'superseded' AND NOT EXISTS
  (SELECT 1 FROM replacements r WHERE r.target IN (m.id, m.ref) AND r.seq <> m.seq))`;

export const newestFirst = (a: Held, b: Held): number =>
  Date.parse(b.memory.time) - Date.parse(a.memory.time) || b.memory.seq - a.memory.seq;
