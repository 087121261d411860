import { IS_PINNED } from '../store/event-queries.js';
import { selectMemories } from '../store/memories.js';
import { removeMemories } from '../store/remove.js';
import { DAY } from '../time.js';
import type { Store } from '../store/store.js';

/** Starts the ref of every turn that was captured here. Turns that came by an import do not age out. */
export const TURN_REF = 'chat:';

const INJECTIONS_KEPT_DAYS = 90;
/** Few enough for a hook's deadline. */
const TURNS_AT_ONCE = 200;

/** Removes captured turns that are past their time and not pinned, and old records of injections. True if more may be left. */
export function ageOutChats(store: Store, retentionDays: number, now = Date.now()): boolean {
  const before = now - INJECTIONS_KEPT_DAYS * DAY;
  if ((store.value<number>('SELECT time FROM injections LIMIT 1') ?? now) < before)
    store.run('DELETE FROM injections WHERE time < ?', before);
  if (retentionDays === 0) return false;
  const lapsed = selectMemories(
    store,
    `WHERE m.kind = 'turn' AND m.time < @limit AND m.stored_at < @limit AND +m.ref GLOB '${TURN_REF}*'
      AND NOT ${IS_PINNED} LIMIT ${TURNS_AT_ONCE}`,
    { limit: now - retentionDays * DAY },
  );
  if (lapsed.length > 0) removeMemories(store, lapsed);
  return lapsed.length === TURNS_AT_ONCE;
}
