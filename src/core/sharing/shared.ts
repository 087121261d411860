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

/** Only corrections saved after row `since`, by default the newest, follow the memory by themselves. */
export function addShared(store: Store, { id, local, author, state }: Shared, since?: number): void {
  const insert = 'INSERT INTO shared VALUES (?, ?, ?, coalesce(?, (SELECT max(seq) FROM memories), 0), ?)';
  store.run(insert, id, local, author, since ?? null, state);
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
export function markShared(store: Store, me: string, { id }: Memory, since?: number): void {
  if (sharedAs(store, id)) return;
  // An id that derives from a ref is the same in every clone, where it names a private memory.
  const teamId = isRandomId(id) && !sharedWithId(store, id) ? id : newId();
  addShared(store, { id: teamId, local: id, author: me, state: 'live' }, since);
}

const IS_PRIVATE = `m.scope = 'repo' AND m.kind NOT IN ('turn', 'task', 'file') AND m.id NOT IN (SELECT local FROM shared)`;
const corrections = (condition = 'true'): string => `SELECT r.seq FROM replacements r
  CROSS JOIN shared s ON s.local = r.target WHERE s.state = 'live' AND ${condition}`;

/** What a person wrote to correct a memory that was shared by then. */
export const correctionsToShare = (store: Store): StoredMemory[] =>
  selectMemories(
    store,
    `WHERE m.seq IN (${corrections('r.seq > s.since')}) AND m.author = 'user' AND ${IS_PRIVATE}
     AND m.seq NOT IN (SELECT seq FROM share_proposals) ORDER BY m.seq`,
  );

/** Queues them, and their own corrections in turn. False if there were none. */
export function shareCorrections(store: Store, me: string): boolean {
  const due = correctionsToShare(store);
  if (!due.length) return false;
  store.write(() => due.forEach((memory) => markShared(store, me, memory, memory.seq)));
  shareCorrections(store, me);
  return true;
}

export function setProposal(store: Store, { seq }: StoredMemory, { dismissed }: { dismissed: boolean }): void {
  store.run('INSERT OR REPLACE INTO share_proposals VALUES (?, ?)', seq, Number(dismissed));
}

/** What agents proposed, and the corrections of shared memories that do not travel by themselves. */
export function proposedMemories(store: Store): StoredMemory[] {
  const travelling = new Set(correctionsToShare(store).map(({ id }) => id));
  return selectMemories(
    store,
    `WHERE m.seq IN (SELECT seq FROM share_proposals UNION ${corrections()} EXCEPT SELECT seq FROM share_proposals WHERE dismissed)
     AND ${IS_PRIVATE} AND ${IS_CURRENT} ORDER BY m.seq`,
  ).filter(({ id }) => !travelling.has(id));
}
