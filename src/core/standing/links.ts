import { type Held, selectHeld } from '../store/memories.js';
import type { Store } from '../store/store.js';

/** The memory that an entry of `replaces` names, if it is here. */
export const withName = (stores: readonly Store[], name: string): Held | undefined =>
  selectHeld(stores, 'WHERE m.id = @name OR m.ref = @name', { name })[0];

export function noteContradiction({ store, memory: earlier }: Held, later: Held['memory']): void {
  const insert =
    'INSERT OR IGNORE INTO contradictions SELECT a.seq, b.seq FROM memories a, memories b WHERE a.id = ? AND b.id = ?';
  store.run(insert, earlier.id, later.id);
}

/** The later memories that seemed to contradict this one, oldest first. */
export const contradictedBy = ({ store, memory }: Held): Held[] =>
  selectHeld([store], 'JOIN contradictions c ON c.later = m.seq WHERE c.earlier = ? ORDER BY m.seq', memory.seq);

/** The earlier memories that this one seemed to contradict. */
export const contradicts = ({ store, memory }: Held): Held[] =>
  selectHeld([store], 'JOIN contradictions c ON c.earlier = m.seq WHERE c.later = ?', memory.seq);
