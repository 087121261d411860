import type { Details, MemoryEvent } from '../memory/memory.js';
import type { Store } from './store.js';

type Row = Omit<MemoryEvent, 'time' | 'data'> & { time: number; data: string | null };

/** The events that meet an SQL condition, oldest first. */
export function selectEvents(store: Store, condition: string, ...values: unknown[]): MemoryEvent[] {
  return store.all<Row>(`SELECT * FROM events WHERE ${condition} ORDER BY time, rowid`, ...values).map((row) => ({
    ...row,
    time: new Date(row.time).toISOString(),
    data: row.data ? (JSON.parse(row.data) as Details) : undefined,
  }));
}

export const eventsOf = (store: Store, memory: string): MemoryEvent[] => selectEvents(store, 'memory = ?', memory);

/** The latest `pin` or `unpin` decides. */
export const isPinned = (events: readonly MemoryEvent[]): boolean =>
  events.findLast(({ type }) => type === 'pin' || type === 'unpin')?.type === 'pin';

/** SQL that is true when memory `m` is pinned. */
export const IS_PINNED = `(m.id IN (SELECT memory FROM events WHERE type = 'pin') AND 'pin' =
  (SELECT type FROM events WHERE memory = m.id AND type IN ('pin', 'unpin') ORDER BY time DESC, rowid DESC LIMIT 1))`;
