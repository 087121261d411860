import type { Held } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { writeIfFree } from '../store/write-if-free.js';

export interface Check<Outcome> {
  stamp: string;
  outcome: Outcome;
}

/** The outcomes of earlier checks. New ones are saved together, when the read that made them is done. */
export class Checks {
  private readonly pending = new Map<Store, (() => void)[]>();

  get<Outcome>({ store, memory }: Held, subject: string): Check<Outcome> | undefined {
    const row = store.get<Check<string>>(
      'SELECT stamp, outcome FROM checks WHERE seq = ? AND subject = ?',
      memory.seq,
      subject,
    );
    return row && { stamp: row.stamp, outcome: JSON.parse(row.outcome) as Outcome };
  }

  set(held: Held, subject: string, { stamp, outcome }: Check<unknown>): void {
    this.later(held, 'INSERT OR REPLACE INTO checks SELECT seq, ?, ?, ?', subject, stamp, JSON.stringify(outcome));
  }

  foundIn(held: Held, path: string): void {
    this.later(held, 'INSERT OR IGNORE INTO cited_files SELECT ?, seq', path);
  }

  save(): void {
    for (const [store, writes] of this.pending) writeIfFree(store, () => writes.forEach((write) => write()));
    this.pending.clear();
  }

  /** The memory may have been forgotten in the meantime, and then nothing of it may be written. */
  private later({ store, memory }: Held, insert: string, ...values: unknown[]): void {
    const writes = this.pending.get(store) ?? [];
    writes.push(() => store.run(`${insert} FROM memories WHERE seq = ?`, ...values, memory.seq));
    this.pending.set(store, writes);
  }
}
