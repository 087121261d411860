// What a store owes the remote is worked out from its tables at each sync, so no crash can lose it.
import type { Details, Memory } from '../memory/memory.js';
import { selectEvents } from '../store/event-queries.js';
import { portable, replacementsOf, selectMemories } from '../store/memories.js';
import type { Store } from '../store/store.js';
import type { TeamView } from './chain.js';
import { memoryForTeam, voteForTeam, VOTES } from './fields.js';
import type { LedgerEntry } from './ledger.js';
import { type Content, sealRecord } from './records.js';
import { hashOf } from './seal.js';
import { addShared, sharedAs } from './shared.js';

interface Outgoing extends LedgerEntry {
  line: string;
}

type Item = Content & { event?: string };

const BATCH = { records: 5000, characters: 8_000_000 };

/** Marks what travels without a further word: all user memory, and an author's forgetting. */
export function gatherOutbox({ store, personal, signer }: TeamView): void {
  const unsent = `SELECT id FROM memories WHERE scope = 'user' AND kind <> 'turn' AND id NOT IN (SELECT local FROM shared)`;
  const forgotten = `state = 'live' AND (? OR author = ?) AND local IN (SELECT id FROM tombstones)`;
  store.write(() => {
    if (personal)
      for (const id of store.column<string>(unsent))
        addShared(store, { id, local: id, author: signer.key, state: 'live' });
    store.run(`UPDATE shared SET state = 'retracting' WHERE ${forgotten}`, Number(personal), signer.key);
  });
}

/** The nearest shared memories that this one corrects. Private ones in between are passed over, and never named. */
function sharedAncestors(store: Store, { replaces }: Memory): string[] {
  const names = new Set(replaces);
  const found = new Set<string>();
  for (const name of names) {
    const [target] = selectMemories(store, 'WHERE m.id = @name OR m.ref = @name', { name });
    const shared = sharedAs(store, target?.id ?? name);
    if (shared) found.add(shared.id);
    else target?.replaces.forEach((earlier) => names.add(earlier));
  }
  return [...found];
}

/** A correction that was shared first could not name this memory, which then has to say that it no longer holds. */
function withStanding(store: Store, memory: Memory): Memory {
  const wentFirst = `SELECT 1 FROM shared own, shared later JOIN team_records r ON r.subject = later.id AND r.type = 'memory'
    WHERE own.local = ? AND later.local = ? AND own.since >= ?`;
  const replaced = replacementsOf([store], memory).some(({ memory: { id, seq } }) =>
    store.value(wentFirst, memory.id, id, seq),
  );
  return replaced ? { ...memory, status: 'superseded' } : memory;
}

const notSent = (type: Content['type'], more = 'true'): string =>
  `NOT EXISTS (SELECT 1 FROM team_records r WHERE r.subject = s.id AND r.type = '${type}' AND ${more})`;

function* itemsOwed({ store, personal, signer }: TeamView): Generator<Item> {
  const retractions = `SELECT id FROM shared s WHERE state = 'retracting' AND ${notSent('retraction', 'r.author = ?')}`;
  for (const subject of store.column<string>(retractions, signer.key))
    yield { type: 'retraction', subject, fields: {} };

  const memories = `JOIN shared s ON s.local = m.id WHERE s.author = ? AND s.state = 'live' AND ${notSent('memory')}
    ORDER BY m.seq LIMIT ${BATCH.records}`;
  for (const memory of selectMemories(store, memories, signer.key)) {
    const fields = personal
      ? (portable(memory) as unknown as Details)
      : memoryForTeam(withStanding(store, memory), sharedAncestors(store, memory));
    yield { type: 'memory', subject: sharedAs(store, memory.id)!.id, fields };
  }

  const ownVotes = `type IN ('${VOTES.join("', '")}') AND author IN ('user', 'agent') AND data ->> 'by' IS NULL`;
  const events = `memory IN (SELECT local FROM shared WHERE state = 'live') AND ${personal ? 'true' : ownVotes}
    AND NOT EXISTS (SELECT 1 FROM team_records r WHERE r.event = events.id)`;
  for (const event of selectEvents(store, events)) {
    const fields = personal ? (event as unknown as Details) : voteForTeam(event);
    yield { type: 'event', subject: sharedAs(store, event.memory)!.id, fields, event: event.id };
  }
}

/** The next records to send, sealed under the latest link. */
export function nextBatch(view: TeamView): Outgoing[] {
  const origin = { author: view.signer.key, position: view.roster.latest.position };
  const batch: Outgoing[] = [];
  let characters = 0;
  for (const { event = null, ...content } of itemsOwed(view)) {
    const line = sealRecord(view, content);
    batch.push({ line, hash: hashOf(line), type: content.type, subject: content.subject, event, ...origin });
    if (batch.length >= BATCH.records || (characters += line.length) >= BATCH.characters) break;
  }
  return batch;
}
