import { pause } from '../disk.js';
import { SHORT_ID_LENGTH } from '../memory/ids.js';
import type { Memory, MemoryEvent } from '../memory/memory.js';
import { prepareMemory } from '../memory/record.js';
import { unindexAll } from '../search/indexes.js';
import { eventsOf } from './event-queries.js';
import { addEvent } from './events.js';
import { pagesOfMemories, portable } from './memories.js';
import { saveDrafts } from './save.js';
import type { Store } from './store.js';

/** Longer than a waiting writer sleeps. */
const TURN_MS = 3;

interface Trashed {
  memory: Memory;
  events: MemoryEvent[];
}

/** The trash is a table of the store, so it shares its encryption and clearing is one transaction. */
export function moveAllToTrash(store: Store): number {
  return store.write(() => {
    let count = 0;
    for (const page of pagesOfMemories(store)) {
      for (const memory of page) {
        const trashed: Trashed = { memory: portable(memory), events: eventsOf(store, memory.id) };
        store.run('INSERT OR REPLACE INTO trash VALUES (?, ?, ?)', memory.id, Date.now(), JSON.stringify(trashed));
      }
      count += page.length;
    }
    unindexAll(store);
    store.run('DELETE FROM events WHERE memory IN (SELECT id FROM memories)');
    store.run('DELETE FROM memories');
    return count;
  });
}

/** Returns how many were new, or nothing once the trash is empty. */
function restoreSome(store: Store): number | undefined {
  const rows = store.column<string>(
    'DELETE FROM trash WHERE rowid IN (SELECT rowid FROM trash ORDER BY rowid LIMIT 2000) RETURNING content',
  );
  if (!rows.length) return undefined;
  const page = rows.map((json) => JSON.parse(json) as Trashed);
  const saved = saveDrafts(
    store,
    page.map(({ memory }) => prepareMemory(memory, memory.author)),
  );
  for (const event of page.flatMap(({ events }) => events)) addEvent(store, event);
  return saved.filter(({ outcome }) => outcome === 'saved').length;
}

/** Merges the trash with whatever has been saved since, in short transactions between which others can write. */
export function restoreFromTrash(store: Store): number {
  for (let count = 0; ; pause(TURN_MS)) {
    const restored = store.write(() => restoreSome(store));
    if (restored === undefined) return count;
    count += restored;
  }
}

export function findInTrash(store: Store, name: string): string | undefined {
  const ids = store.column<string>(`SELECT id FROM trash WHERE id BETWEEN @name AND @name || '~' LIMIT 2`, { name });
  return name.length >= SHORT_ID_LENGTH && ids.length === 1 ? ids[0] : undefined;
}

const memoryIn = (content: string): Memory => (JSON.parse(content) as Trashed).memory;

/** Removes these from the trash, and returns them. `ids` is a JSON array. */
export const takeFromTrash = (store: Store, ids: string): Memory[] =>
  store
    .column<string>('DELETE FROM trash WHERE id IN (SELECT value FROM json_each(?)) RETURNING content', ids)
    .map(memoryIn);

/** The memories in the trash that date from one of these moments. */
export const trashedAt = (store: Store, times: readonly string[]): Memory[] =>
  store
    .column<string>(
      `SELECT content FROM trash WHERE content ->> '$.memory.time' IN (SELECT value FROM json_each(?))`,
      JSON.stringify(times),
    )
    .map(memoryIn);

export const isInTrash = (store: Store, id: string): boolean =>
  Boolean(store.value('SELECT 1 FROM trash WHERE id = ?', id));

/** The ids and refs that memories in the trash replace. */
export const replacedFromTrash = (store: Store): Set<string> =>
  new Set(store.column<string>(`SELECT value FROM trash, json_each(content, '$.memory.replaces')`));
