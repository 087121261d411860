import type { Kind, Memory } from '../memory/memory.js';
import type { Held } from '../store/memories.js';
import { writeIfFree } from '../store/write-if-free.js';
import { DAY } from '../time.js';

/** The kinds that state something, as opposed to recording what happened. */
export const FACT_KINDS: readonly Kind[] = ['decision', 'pattern', 'context', 'bug', 'preference'];

const canExpire = ({ kind, author, status }: Memory): boolean =>
  (author === 'agent' || author === 'auto') && status === 'active' && FACT_KINDS.includes(kind);

const lastUse = ({ store, memory }: Held): number =>
  store.value<number>('SELECT time FROM last_uses WHERE seq = ?', memory.seq) ?? memory.storedAt;

export function isExpired(held: Held, confirmedAt: number, days: number, now: number): boolean {
  if (days === 0 || !canExpire(held.memory)) return false;
  const since = now - days * DAY;
  return held.memory.storedAt < since && confirmedAt < since && lastUse(held) < since;
}

/** Restarts the expiry of memories that were just recalled or volunteered. It writes at most hourly for each. */
export function noteUse(used: readonly Held[]): void {
  const now = Date.now();
  const due = used.filter((held) => canExpire(held.memory) && lastUse(held) < now - DAY / 24);
  for (const store of new Set(due.map((held) => held.store))) {
    const seqs = JSON.stringify(due.filter((held) => held.store === store).map(({ memory }) => memory.seq));
    const insert =
      'INSERT OR REPLACE INTO last_uses SELECT seq, ? FROM memories WHERE seq IN (SELECT value FROM json_each(?))';
    writeIfFree(store, () => store.run(insert, now, seqs));
  }
}
