import type { StoredMemory } from '../memory/memory.js';
import { addEvent, newEvent } from '../store/events.js';
import { replacementsOf } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { withName } from './links.js';

/**
 * Call it before memories are erased. Forgetting the latest correction undoes it. Forgetting an earlier one breaks the
 * chain, so what it replaced is retired, or that would hold again beside the latest.
 */
export function retireOutlived(store: Store, erased: readonly StoredMemory[]): void {
  const going = new Set(erased.map(({ id }) => id));
  const hasHeir = (memory: StoredMemory): boolean =>
    memory.replaces.length > 0 && replacementsOf([store], memory).some((later) => !going.has(later.memory.id));
  const outlived = new Map(erased.filter(hasHeir).map((memory) => [memory.id, memory]));
  for (const { replaces } of outlived.values()) {
    for (const { memory } of replaces.flatMap((name) => withName([store], name) ?? [])) {
      if (going.has(memory.id)) outlived.set(memory.id, memory);
      else addEvent(store, newEvent(memory.id, 'retire', 'auto'));
    }
  }
}
