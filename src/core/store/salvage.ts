import { codeOf } from '../errors.js';
import type { StoredMemory } from '../memory/memory.js';
import { prepareMemory } from '../memory/record.js';
import { listTombstones } from './entries.js';
import { selectEvents } from './event-queries.js';
import { addEvent } from './events.js';
import { portable, selectMemories } from './memories.js';
import { eraseRows } from './remove.js';
import { saveDrafts } from './save.js';
import type { Store } from './store.js';

export interface Salvage {
  salvaged: number;
  lost: number;
  /** As far as an index still names them. */
  lostIds: string[];
  /** What may be missing, but cannot be counted. */
  unknownLoss: string[];
}

const PAGE = 512;

export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'store_damaged') return undefined;
    throw error;
  }
}

const lastSeq = (store: Store): number =>
  store.value<number>(`SELECT seq FROM sqlite_sequence WHERE name = 'memories'`) ?? 0;

/** Halves a range that fails until the rows that cannot be read are alone. */
function readRange(source: Store, first: number, last: number, unreadable: number[]): StoredMemory[] {
  const memories = unlessDamaged(() => selectMemories(source, 'WHERE m.seq BETWEEN ? AND ?', first, last));
  if (memories) return memories;
  if (first === last) {
    unreadable.push(first);
    return [];
  }
  const middle = Math.floor((first + last) / 2);
  return [...readRange(source, first, middle, unreadable), ...readRange(source, middle + 1, last, unreadable)];
}

/** Adds to a copy of a backup whatever a damaged store can still tell about the time since. */
export function salvage(source: Store | undefined, target: Store): Salvage {
  const fromSource = <T>(read: (store: Store) => T): T | undefined => source && unlessDamaged(() => read(source));
  const counted = fromSource(lastSeq);
  const last = counted ?? fromSource((store) => store.value<number>('SELECT max(seq) FROM memories'));
  const unreadable: number[] = [];
  let salvaged = 0;
  for (let first = lastSeq(target) + 1; source && first <= (last ?? 0); first += PAGE) {
    const memories = readRange(source, first, Math.min(first + PAGE - 1, last!), unreadable);
    salvaged += saveDrafts(
      target,
      memories.map((memory) => prepareMemory(portable(memory), memory.author)),
    ).length;
  }
  const events = fromSource((store) => selectEvents(store, 'true'));
  const trash = fromSource((store) => store.all<object>('SELECT * FROM trash'));
  const tombstones = fromSource(listTombstones);
  target.write(() => {
    for (const event of events ?? []) addEvent(target, event);
    for (const row of trash ?? []) target.run('INSERT OR IGNORE INTO trash VALUES (@id, @cleared_at, @content)', row);
    eraseRows(target, tombstones ?? []);
  });
  const named = `SELECT id FROM memories INDEXED BY sqlite_autoindex_memories_1 WHERE +seq IN (SELECT value FROM json_each(?))`;
  const lostIds = fromSource((store) => store.column<string>(named, JSON.stringify(unreadable)));
  return {
    salvaged,
    lost: (lostIds ?? unreadable).length,
    lostIds: lostIds ?? [],
    unknownLoss: [
      ...(last === undefined ? ['memories saved'] : []),
      ...(events ? [] : ['pins, votes and task changes made']),
      ...(trash ? [] : ['memories cleared to the trash']),
    ],
  };
}
