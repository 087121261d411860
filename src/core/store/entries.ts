import * as z from 'zod/mini';
import { AUTHORS, type Memory, type MemoryEvent, type Scope, SCOPES, type Tombstone } from '../memory/memory.js';
import { details, memoryId } from '../memory/record.js';
import { isoTime } from '../validate.js';
import { selectEvents } from './event-queries.js';
import { pagesOfMemories, portable } from './memories.js';
import type { Store } from './store.js';

/**
 * The unit of export and import: a memory, or an event or tombstone together with the scope that says
 * which store it belongs to. Two stores merge as the union of their entries.
 */
export type Entry = Memory | { event: MemoryEvent; scope: Scope } | { tombstone: Tombstone; scope: Scope };

export const eventEntry = z.object({
  event: z.object({
    id: memoryId,
    memory: memoryId,
    type: z.string().check(z.regex(/^[a-z][a-z.-]{0,39}$/)),
    time: isoTime,
    author: z.enum(AUTHORS),
    data: z.optional(details),
  }),
  scope: z.enum(SCOPES),
});

export const tombstoneEntry = z.object({ tombstone: z.object({ id: memoryId, time: isoTime }), scope: z.enum(SCOPES) });

export function listTombstones(store: Store): Tombstone[] {
  const rows = store.all<{ id: string; time: number }>('SELECT id, time FROM tombstones');
  return rows.map(({ id, time }) => ({ id, time: new Date(time).toISOString() }));
}

/** All that a store would need to be rebuilt elsewhere. `scope` is `user` for the user store, else `repo`. */
export function* entriesOf(store: Store, scope: Scope): Generator<Entry> {
  for (const tombstone of listTombstones(store)) yield { tombstone, scope };
  for (const page of pagesOfMemories(store)) yield* page.map(portable);
  for (const event of selectEvents(store, 'true')) yield { event, scope };
}
