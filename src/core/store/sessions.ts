import { DAY, HOUR } from '../time.js';
import type { Store } from './store.js';

const SESSION_LIFE = 14 * DAY;

export function touchSession(store: Store, session: string): void {
  store.run('INSERT OR REPLACE INTO session_use VALUES (?, ?)', session, Date.now());
}

/** Extends the life of a conversation's session memory, with at most one write an hour. */
export function keepSessionAlive(store: Store, session: string): void {
  const used = store.value<number>('SELECT time FROM session_use WHERE session = ?', session);
  if (used !== undefined && Date.now() - used > HOUR) touchSession(store, session);
}

/** The conversations whose session memory has gone unused for its whole life. */
export function lapsedSessions(store: Store, now: number): string[] {
  return store.column('SELECT session FROM session_use WHERE time < ?', now - SESSION_LIFE);
}
