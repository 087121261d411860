import type { Draft } from '../memory/record.js';
import type { Store } from '../store/store.js';
import type { Distilled } from './distil.js';

export interface Distillate extends Distilled {
  /** The digest of its text and scope. */
  id: string;
  /** The id of the turn that it was found in. */
  turn: string;
}

const SELECT =
  'SELECT d.digest AS id, m.id AS turn, d.kind, d.scope, d.text FROM distillates d JOIN memories m ON m.seq = d.turn';

export function addDistillate(
  store: Store,
  turn: string,
  { digest, kind, scope, text }: Draft,
  waiting: boolean,
): void {
  const sql = 'INSERT OR IGNORE INTO distillates SELECT seq, ?, ?, ?, ?, ? FROM memories WHERE id = ?';
  store.run(sql, digest, kind, scope, text, Number(waiting), turn);
}

export const distillatesOf = (store: Store, session: string): Distillate[] =>
  store.all(`${SELECT} WHERE m.session = ?`, session);

/** Those that wait for confirmation, oldest first. The same words wait only once. */
export const proposalsIn = (store: Store): Distillate[] =>
  store.all(`${SELECT} WHERE d.waiting GROUP BY d.digest ORDER BY min(d.rowid)`);

export function stopWaiting(store: Store, id: string): void {
  store.run('UPDATE distillates SET waiting = 0 WHERE digest = ?', id);
}
