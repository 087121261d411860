import { derivedId } from '../memory/ids.js';
import type { Store } from '../store/store.js';
import type { Distilled } from './distil.js';

export interface Proposal extends Distilled {
  id: string;
  /** The id of the turn that it was found in. */
  turn: string;
}

/** The same words wait only once. */
export function addProposal(store: Store, { turn, kind, scope, text }: Omit<Proposal, 'id'>): boolean {
  const sql = 'INSERT OR IGNORE INTO proposals SELECT ?, seq, ?, ?, ? FROM memories WHERE id = ?';
  return store.run(sql, derivedId('proposal', scope, text), kind, scope, text, turn).changes > 0;
}

/** Oldest first. */
export const proposalsIn = (store: Store): Proposal[] =>
  store.all(
    'SELECT p.id, m.id AS turn, p.kind, p.scope, p.text FROM proposals p JOIN memories m ON m.seq = p.turn ORDER BY p.rowid',
  );

export const countProposals = (store: Store): number => store.value('SELECT count(*) FROM proposals') ?? 0;

export function removeProposal(store: Store, id: string): void {
  store.run('DELETE FROM proposals WHERE id = ?', id);
}
