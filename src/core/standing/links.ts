import { type Held, newestFirst, selectHeld } from '../store/memories.js';
import type { Store } from '../store/store.js';

/** The memory that an entry of `replaces` names, if it is here. */
export const withName = (stores: readonly Store[], name: string): Held | undefined =>
  selectHeld(stores, 'WHERE m.id = @name OR m.ref = @name', { name })[0];

/** Both are in one store. */
export function noteContradiction(...pair: [Held, Held]): void {
  const [later, earlier] = pair.sort(newestFirst);
  const insert =
    'INSERT OR IGNORE INTO contradictions SELECT a.seq, b.seq FROM memories a, memories b WHERE a.id = ? AND b.id = ?';
  earlier.store.run(insert, earlier.memory.id, later.memory.id);
}

/** The later memories that seemed to contradict this one, oldest first. */
export const contradictedBy = ({ store, memory }: Held): Held[] =>
  selectHeld([store], 'JOIN contradictions c ON c.later = m.seq WHERE c.earlier = ? ORDER BY c.later', memory.seq);

/** The earlier memories that this one seemed to contradict. */
export const contradicts = ({ store, memory }: Held): Held[] =>
  selectHeld([store], 'JOIN contradictions c ON c.earlier = m.seq WHERE c.later = ?', memory.seq);
