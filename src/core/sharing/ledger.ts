// The records that a store has sent or accepted, by hash.
import { eraseMemories } from '../store/remove.js';
import type { Store } from '../store/store.js';
import type { TeamView } from './chain.js';
import { updateSyncState } from './membership.js';
import type { Content } from './records.js';

export interface LedgerEntry extends Pick<Content, 'type' | 'subject'> {
  hash: string;
  event: string | null;
  author: string;
  /** Of the link that it was written under. */
  position: number;
}

export function enter(store: Store, { hash, type, subject, event, author, position }: LedgerEntry): void {
  const insert = 'INSERT OR IGNORE INTO team_records VALUES (?, ?, ?, ?, ?, ?, 0)';
  store.run(insert, hash, type, subject, event, author, position);
}

export const isEntered = (store: Store, hash: string): boolean =>
  Boolean(store.value('SELECT 1 FROM team_records WHERE hash = ?', hash));

export const hashesBy = (store: Store, author: string): string[] =>
  store.column('SELECT hash FROM team_records WHERE author = ?', author);

export const isPublished = (store: Store, subject: string): boolean =>
  Boolean(store.value(`SELECT 1 FROM team_records WHERE subject = ? AND type = 'memory'`, subject));

const strike = (store: Store, hash: string): unknown => store.run('DELETE FROM team_records WHERE hash = ?', hash);

/** Has this member's records that the remote has lost sent again. */
export function resendMissing({ store, signer }: TeamView, onRemote: ReadonlySet<string>): void {
  const sent = `SELECT hash FROM team_records WHERE author = ?
    AND (type = 'retraction' OR subject IN (SELECT id FROM shared WHERE state = 'live'))`;
  const missing = store.column<string>(sent, signer.key).filter((hash) => !onRemote.has(hash));
  if (missing.length) store.write(() => missing.forEach((hash) => strike(store, hash)));
}

/** After a recovery, has the next sync fetch again the shared memories and votes that did not survive. */
export function refetchLost(store: Store): void {
  const accountedFor = `SELECT id FROM memories UNION ALL SELECT id FROM trash UNION ALL SELECT id FROM tombstones`;
  const { changes } = store.run(`DELETE FROM team_records
    WHERE (type = 'memory' AND subject IN (SELECT id FROM shared WHERE state = 'live' AND local NOT IN (${accountedFor})))
    OR (type = 'event' AND subject IN (SELECT id FROM shared WHERE state = 'live') AND event NOT IN (SELECT id FROM events))`);
  if (changes) updateSyncState(store, { cursor: undefined });
}

/** Takes back what a member slipped in while the remote hid their removal from this machine. */
export function dropDisowned({ store, roster }: TeamView): void {
  const removed = roster.stages.flatMap(({ link }) => (link.action === 'remove' ? link.member : []));
  if (!removed.length) return;
  const theirs = 'SELECT * FROM team_records WHERE author IN (SELECT value FROM json_each(?))';
  const disowned = store.all<LedgerEntry>(theirs, JSON.stringify(removed)).filter((entry) => roster.disowns(entry));
  for (const { hash, type, subject, event } of disowned) {
    store.write(() => {
      strike(store, hash);
      const hasCopy = store.value(
        'SELECT 1 FROM team_records WHERE subject = ? AND type = ? AND event IS ?',
        subject,
        type,
        event,
      );
      if (hasCopy) return;
      if (type === 'event') store.run('DELETE FROM events WHERE id = ?', event);
      if (type === 'memory')
        store.run(`UPDATE shared SET state = 'retracted' WHERE id = ? AND state = 'live'`, subject);
    });
  }
}

/** A step of its own, so that a crash after a retraction was accepted still ends in erasure. Returns how many. */
export function eraseRetracted(store: Store): number {
  const time = new Date().toISOString();
  const due = `SELECT local FROM shared WHERE state <> 'live' AND local NOT IN (SELECT id FROM tombstones)`;
  const tombstones = store.column<string>(due).map((id) => ({ id, time }));
  return eraseMemories(store, tombstones);
}

/** The records of retracted memories, with their votes, that the remote has not been asked to delete. */
export const erasable = (store: Store): string[] =>
  store.column(`SELECT hash FROM team_records WHERE type <> 'retraction' AND NOT erased
    AND subject IN (SELECT id FROM shared WHERE state <> 'live')`);

export function noteErased(store: Store, hashes: readonly string[]): void {
  store.run(
    'UPDATE team_records SET erased = 1 WHERE hash IN (SELECT value FROM json_each(?))',
    JSON.stringify(hashes),
  );
}
