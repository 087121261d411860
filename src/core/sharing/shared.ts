// Which memories are shared, and which wait for a person to share them.
import { TacitError } from '../errors.js';
import { isRandomId, newId, shortId } from '../memory/ids.js';
import type { Memory, StoredMemory } from '../memory/memory.js';
import { IS_CURRENT, selectMemories } from '../store/memories.js';
import type { Store } from '../store/store.js';

export interface Shared {
  id: string;
  local: string;
  author: string;
  state: 'live' | 'retracting' | 'retracted';
}

export const sharedAs = (store: Store, local: string): Shared | undefined =>
  store.get<Shared>('SELECT * FROM shared WHERE local = ?', local);

export const sharedWithId = (store: Store, id: string): Shared | undefined =>
  store.get<Shared>('SELECT * FROM shared WHERE id = ?', id);

export function addShared(store: Store, { id, local, author, state }: Shared): void {
  const insert = 'INSERT INTO shared VALUES (?, ?, ?, coalesce((SELECT max(seq) FROM memories), 0), ?)';
  store.run(insert, id, local, author, state);
}

const PRIVATE_KINDS = { turn: 'part of a conversation', task: 'a task', file: 'a memory file' };

export function checkShareable({ id, kind, scope }: Memory): void {
  const what = scope === 'repo' ? PRIVATE_KINDS[kind as keyof typeof PRIVATE_KINDS] : `${scope} memory`;
  if (!what) return;
  throw new TacitError('not_permitted', `${shortId(id)} is ${what}, which is never shared with a team.`, {
    hint: 'Save what matters in it with `tacit remember`, and share that.',
  });
}

/** Queues a memory for the next sync. */
export function markShared(store: Store, me: string, { id }: Memory): void {
  if (sharedAs(store, id)) return;
  // An id that derives from a ref is the same in every clone, where it names a private memory.
  const teamId = isRandomId(id) && !sharedWithId(store, id) ? id : newId();
  addShared(store, { id: teamId, local: id, author: me, state: 'live' });
}

const IS_PRIVATE = `m.scope = 'repo' AND m.kind NOT IN ('turn', 'task', 'file') AND m.id NOT IN (SELECT local FROM shared)`;
const CORRECTIONS = `SELECT r.seq FROM replacements r CROSS JOIN shared s ON s.local = r.target WHERE s.state = 'live'`;

/** Whether a memory is private, could be shared, and replaces one that is. */
export const correctsShared = (store: Store, { seq }: StoredMemory): boolean =>
  Boolean(store.value(`SELECT 1 FROM memories m WHERE m.seq = ? AND m.seq IN (${CORRECTIONS}) AND ${IS_PRIVATE}`, seq));

export function setProposal(store: Store, { seq }: StoredMemory, { dismissed }: { dismissed: boolean }): void {
  store.run('INSERT OR REPLACE INTO share_proposals VALUES (?, ?)', seq, Number(dismissed));
}

/** What agents proposed, and the corrections of shared memories that did not travel by themselves. */
export const proposedMemories = (store: Store): StoredMemory[] =>
  selectMemories(
    store,
    `WHERE m.seq IN (SELECT seq FROM share_proposals UNION ${CORRECTIONS} EXCEPT SELECT seq FROM share_proposals WHERE dismissed)
     AND ${IS_PRIVATE} AND ${IS_CURRENT} ORDER BY m.seq`,
  );
