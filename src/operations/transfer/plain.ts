// The plain format has one memory a line, so a memory's pins, votes and task changes ride on its line as `events`.
import type { Memory, MemoryEvent } from '../../core/memory/memory.js';
import { eventsOf } from '../../core/store/event-queries.js';
import { pagesOfMemories, portable } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import type { SourceLine } from '../memory/import.js';

export function* plainRecords(store: Store): Generator<Memory & { events?: MemoryEvent[] }> {
  for (const page of pagesOfMemories(store)) {
    for (const memory of page) {
      const events = eventsOf(store, memory.id);
      yield { ...portable(memory), events: events.length ? events : undefined };
    }
  }
}

export async function* withEvents(lines: AsyncIterable<SourceLine>): AsyncGenerator<SourceLine> {
  for await (const source of lines) {
    yield source;
    const { id, events, scope } = (('value' in source && source.value) || {}) as Record<string, unknown>;
    if (!id || !Array.isArray(events)) continue;
    // Another tool's records may have a field of the same name.
    for (const event of events as (Partial<MemoryEvent> | null)[])
      if (event?.memory === id) yield { line: source.line, value: { event, scope: scope ?? 'repo' } };
  }
}
