import { idForRef } from '../memory/ids.js';
import type { Memory } from '../memory/memory.js';
import { addEvent, newEvent } from '../store/events.js';
import { replacementsOf } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { isInTrash, replacedFromTrash } from '../store/trash.js';
import { withName } from './links.js';

/**
 * Call it once memories have left the trash, and before they leave the store. Forgetting the latest correction undoes
 * it. Forgetting an earlier one breaks the chain, so what it replaced is retired, or that would hold beside the latest.
 */
export function retireOutlived(store: Store, erased: readonly Memory[]): void {
  const corrections = erased.filter(({ replaces }) => replaces.length > 0);
  if (corrections.length === 0) return;
  const going = new Map(erased.map((memory) => [memory.id, memory]));
  const replaced = replacedFromTrash(store);
  const hasHeir = (memory: Memory): boolean =>
    replaced.has(memory.id) ||
    replaced.has(memory.ref ?? memory.id) ||
    replacementsOf([store], memory).some((later) => !going.has(later.memory.id));
  const idOf = (name: string, { scope }: Memory): string | undefined =>
    withName([store], name)?.memory.id ??
    [name, idForRef(name, scope)].find((id) => going.has(id) || isInTrash(store, id));
  const outlived = new Set(corrections.filter(hasHeir));
  for (const memory of outlived) {
    for (const id of memory.replaces.flatMap((name) => idOf(name, memory) ?? [])) {
      const earlier = going.get(id);
      if (earlier) outlived.add(earlier);
      else addEvent(store, newEvent(id, 'retire', 'auto'));
    }
  }
}
