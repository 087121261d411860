import type { Store } from '../store/store.js';

export interface Cursor {
  offset: number;
  ignoring: boolean;
}

export function cursorOf(store: Store | undefined, session: string): Cursor | undefined {
  const row = store?.get<{ offset: number; ignoring: number }>('SELECT * FROM transcripts WHERE session = ?', session);
  return row && { offset: row.offset, ignoring: row.ignoring === 1 };
}

export function moveCursor(store: Store, session: string, { offset, ignoring }: Cursor): void {
  store.run('INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?)', session, offset, Number(ignoring));
}
