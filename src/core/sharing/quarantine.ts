import { TacitError } from '../errors.js';
import type { Store } from '../store/store.js';

export interface Refused {
  /** The hash of its line on the remote. */
  record: string;
  reason: string;
}

const RECORD_FAULTS = ['not_permitted', 'invalid_input', 'too_large', 'no_session'];

/** Runs `accept`, and sets the record aside if it is at fault. Only one that is new there joins `refused`. */
export function screen(store: Store, hash: string, refused: Refused[], accept: () => void): void {
  try {
    accept();
    store.run('DELETE FROM quarantine WHERE hash = ?', hash);
  } catch (error) {
    if (!(error instanceof TacitError) || !RECORD_FAULTS.includes(error.code)) throw error;
    // A schema's message can quote the record, and reasons are shown to people and agents.
    const reason = error.code === 'invalid_input' ? 'Its content is not valid.' : error.message;
    if (store.run('INSERT OR IGNORE INTO quarantine VALUES (?, ?)', hash, reason).changes)
      refused.push({ record: hash, reason });
  }
}

export const quarantined = (store: Store): Refused[] => store.all('SELECT hash AS record, reason FROM quarantine');
