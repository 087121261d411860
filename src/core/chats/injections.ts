import type { Store } from '../store/store.js';
import type { Conversation } from './chat.js';

export const INJECTION_EVENTS = ['start', 'prompt', 'file'] as const;

export interface InjectionRecord extends Conversation {
  event: (typeof INJECTION_EVENTS)[number];
  tokens: number;
  /** The ids of the memories that were given. */
  shown: string[];
}

export function recordInjection(store: Store, record: InjectionRecord, held: readonly string[]): void {
  const { session, client, event, tokens, shown } = record;
  const lists = [shown, held].map((ids) => JSON.stringify(ids));
  const values = [session, client, event, Date.now(), tokens, ...lists];
  store.run('INSERT INTO injections VALUES (?, ?, ?, ?, ?, ?, ?)', ...values);
}

/** The ids of the memories that the model of a conversation has been given and still holds. */
export function heldBy(stores: readonly Store[], session: string): Set<string> {
  const sql = 'SELECT value FROM injections, json_each(held) WHERE session = ?';
  return new Set(stores.flatMap((store) => store.column<string>(sql, session)));
}

export function releaseHeld(store: Store, session: string): void {
  store.run(`UPDATE injections SET held = '[]' WHERE session = ?`, session);
}

/** Newest first. */
export function latestInjections(
  store: Store,
  { limit, session, empty }: { limit: number; session?: string; empty: boolean },
): (InjectionRecord & { time: string })[] {
  const sql = `SELECT session, client, event, time, tokens, shown FROM injections
    WHERE session = coalesce(?, session) AND (? OR shown <> '[]') ORDER BY rowid DESC LIMIT ?`;
  return store
    .all<Omit<InjectionRecord, 'shown'> & { time: number; shown: string }>(sql, session, Number(empty), limit)
    .map((row) => ({ ...row, time: new Date(row.time).toISOString(), shown: JSON.parse(row.shown) as string[] }));
}
