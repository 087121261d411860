import type { Store } from '../store/store.js';
import type { Conversation } from './chat.js';

export const INJECTION_EVENTS = ['start', 'prompt', 'file'] as const;

export interface InjectionRecord extends Conversation {
  event: (typeof INJECTION_EVENTS)[number];
  tokens: number;
  /** The ids of the memories that were given. */
  shown: string[];
}

/** An injection, with what it changes about the memories that the model holds. */
export interface Delivery extends InjectionRecord {
  time: number;
  /** The ids that are not to be given again. */
  held: string[];
  /** The model has lost what it was given before. */
  afresh?: boolean;
}

/** It goes into the first of the stores. */
export function recordDelivery(stores: readonly Store[], delivery: Delivery): void {
  const { session, client, event, time, tokens, shown, held, afresh } = delivery;
  if (afresh) for (const store of stores) store.run(`UPDATE injections SET held = '[]' WHERE session = ?`, session);
  const values = [session, client, event, time, tokens, JSON.stringify(shown), JSON.stringify(held)];
  stores[0]!.run('INSERT INTO injections VALUES (?, ?, ?, ?, ?, ?, ?)', ...values);
}

/** The ids of the memories that the model of a conversation still holds, after these later deliveries. */
export function heldBy(stores: readonly Store[], session: string, later: readonly Delivery[] = []): Set<string> {
  const sql = 'SELECT value FROM injections, json_each(held) WHERE session = ?';
  const ids = new Set(stores.flatMap((store) => store.column<string>(sql, session)));
  for (const { afresh, held } of later) {
    if (afresh) ids.clear();
    for (const id of held) ids.add(id);
  }
  return ids;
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
