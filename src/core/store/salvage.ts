import type { MemoryEvent, StoredMemory } from '../memory/memory.js';
import { prepareMemory } from '../memory/record.js';
import { readAround, unlessDamaged } from './damaged-reads.js';
import { listTombstones } from './entries.js';
import { selectEvents } from './event-queries.js';
import { addEvent } from './events.js';
import { pagesOfMemories, portable, selectMemories } from './memories.js';
import { eraseRows, removeMemories } from './remove.js';
import { salvageState } from './salvage-state.js';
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

const lastSeq = (store: Store): number =>
  store.value<number>(`SELECT seq FROM sqlite_sequence WHERE name = 'memories'`) ?? 0;

function setLastSeq(store: Store, seq: number): void {
  store.run(`DELETE FROM sqlite_sequence WHERE name = 'memories'`);
  store.run(`INSERT INTO sqlite_sequence VALUES ('memories', ?)`, seq);
}

const holds = (store: Store, id: string): boolean => Boolean(store.value('SELECT 1 FROM memories WHERE id = ?', id));

/** Each memory keeps its row number, since cursors and marks of sharing go by it. */
function saveInPlace(target: Store, memories: StoredMemory[]): number {
  const runs: StoredMemory[][] = [];
  for (const memory of memories.filter(({ id }) => !holds(target, id))) {
    if (runs.at(-1)?.at(-1)!.seq === memory.seq - 1) runs.at(-1)!.push(memory);
    else runs.push([memory]);
  }
  const outcomes = runs.flatMap((run) => {
    setLastSeq(target, run[0]!.seq - 1);
    return saveDrafts(
      target,
      run.map((memory) => prepareMemory(portable(memory), memory.author)),
    );
  });
  return outcomes.filter(({ outcome }) => outcome === 'saved').length;
}

function salvageMemories(source: Store, target: Store, last: number, unreadable: number[]): number {
  const read = (from: number, to: number): StoredMemory[] =>
    selectMemories(source, 'WHERE m.seq BETWEEN ? AND ? ORDER BY m.seq', from, to);
  let salvaged = 0;
  for (let first = lastSeq(target) + 1; first <= last; first += PAGE) {
    const memories = readAround(read, [first, Math.min(first + PAGE - 1, last)], unreadable);
    salvaged += target.write(() => saveInPlace(target, memories));
  }
  setLastSeq(target, Math.max(last, lastSeq(target)));
  return salvaged;
}

/** Returns whether all of them could be read. */
function salvageEvents(source: Store, target: Store): boolean {
  const read = (from: number, to: number): MemoryEvent[] => selectEvents(source, 'rowid BETWEEN ? AND ?', from, to);
  const lastIn = (from: string): number => source.value<number>(`SELECT max(rowid) FROM ${from}`) ?? 0;
  const last = unlessDamaged(() => lastIn('events')) ?? lastIn('events INDEXED BY events_by_type');
  const unreadable: number[] = [];
  for (const event of readAround(read, [0, last], unreadable)) addEvent(target, event);
  return unreadable.length === 0;
}

/** What was cleared, pruned or aged out since the backup must not come back. */
function dropRemoved(target: Store, remaining: Set<string>): void {
  for (const page of pagesOfMemories(target))
    removeMemories(
      target,
      page.filter(({ id }) => !remaining.has(id)),
    );
}

/** Adds to a copy of a backup whatever a damaged store can still tell about the time since. */
export function salvage(source: Store | undefined, target: Store): Salvage {
  const fromSource = <T>(read: (store: Store) => T): T | undefined => source && unlessDamaged(() => read(source));
  const last = fromSource(lastSeq) ?? fromSource((store) => store.value<number>('SELECT max(seq) FROM memories') ?? 0);
  const named = fromSource((store) =>
    store.column<string>('SELECT id FROM memories INDEXED BY sqlite_autoindex_memories_1'),
  );
  const trash = fromSource((store) => store.all<object>('SELECT * FROM trash'));
  if (named && trash) dropRemoved(target, new Set(named));
  const unreadable: number[] = [];
  const salvaged = source && last ? salvageMemories(source, target, last, unreadable) : 0;
  return target.write(() => {
    const allEvents = fromSource((store) => salvageEvents(store, target));
    for (const row of trash ?? []) target.run('INSERT OR REPLACE INTO trash VALUES (@id, @cleared_at, @content)', row);
    if (trash) target.run('DELETE FROM trash WHERE id IN (SELECT id FROM memories)');
    eraseRows(target, fromSource(listTombstones) ?? []);
    const lostIds = named?.filter((id) => !holds(target, id));
    return {
      salvaged,
      lost: (lostIds ?? unreadable).length,
      lostIds: lostIds ?? [],
      unknownLoss: [
        ...(last === undefined ? ['memories saved'] : []),
        ...(allEvents ? [] : ['pins, votes and task changes made']),
        ...(trash ? [] : ['memories cleared to the trash']),
        ...salvageState(source, target),
      ],
    };
  });
}
