import { newId } from '../memory/ids.js';
import type { Author, Details, MemoryEvent } from '../memory/memory.js';
import { redactDetails } from '../memory/record.js';
import type { Store } from './store.js';

export function newEvent(memory: string, type: string, author: Author, data?: Details): MemoryEvent {
  return { id: newId(), memory, type, time: new Date().toISOString(), author, data };
}

/** Returns false for an event that is already there or whose memory was forgotten. */
export function addEvent(store: Store, { id, memory, type, time, author, data }: MemoryEvent): boolean {
  const insert = `INSERT OR IGNORE INTO events SELECT @id, @memory, @type, @time, @author, @data
    WHERE NOT EXISTS (SELECT 1 FROM tombstones WHERE id = @memory)`;
  const json = data ? JSON.stringify(redactDetails(data)) : null;
  return store.run(insert, { id, memory, type, time: Date.parse(time), author, data: json }).changes > 0;
}
