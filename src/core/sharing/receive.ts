// Takes in records from the remote. Whatever a teammate writes, it can touch only memories that are shared.
import { derivedId, isRandomId, newId } from '../memory/ids.js';
import { type Draft, prepareMemory } from '../memory/record.js';
import { eventEntry } from '../store/entries.js';
import { addEvent } from '../store/events.js';
import { saveDrafts } from '../store/save.js';
import type { Store } from '../store/store.js';
import { validate } from '../validate.js';
import type { TeamView } from './chain.js';
import { memoryFromTeam, voteFromTeam } from './fields.js';
import { enter, isEntered, isPublished, type LedgerEntry } from './ledger.js';
import { type Refused, screen } from './quarantine.js';
import { type OpenedRecord, openRecord } from './records.js';
import { hashOf, refusal } from './seal.js';
import { addShared, type Shared, sharedAs, sharedWithId } from './shared.js';

const NAMES_SOMETHING = `SELECT 1 FROM memories WHERE id = @id OR ref = @id UNION ALL SELECT 1 FROM trash WHERE id = @id`;

/** One transaction's worth of records. */
class Intake {
  readonly drafts: Draft[] = [];
  readonly store: Store;

  constructor(
    readonly view: TeamView,
    /** Every store of this person, since an id or a correction can reach across them. */
    readonly stores: readonly Store[],
  ) {
    this.store = view.store;
  }

  take(arrival: Arrival): void {
    if ('fault' in arrival) throw arrival.fault;
    const { record } = arrival;
    if (!this.view.personal && !isRandomId(record.subject)) throw refusal('Its id is not a random one.');
    if (record.type === 'memory') this.#takeMemory(record);
    if (record.type === 'retraction') this.#takeRetraction(record);
    const event = record.type === 'event' ? this.#takeEvent(record) : null;
    enter(this.store, { ...record, event, position: record.stage.position });
  }

  /** This store's id for one of the team's: the same, unless that names, or could come to name, something private. */
  #localId(id: string): string {
    if (this.view.personal) return id;
    const known = sharedWithId(this.store, id);
    if (known) return known.local;
    const taken = sharedAs(this.store, id) ?? this.stores.some((store) => store.value(NAMES_SOMETHING, { id }));
    return taken || !isRandomId(id) ? derivedId('shared', id) : id;
  }

  #takeMemory(record: OpenedRecord): void {
    const { subject, author } = record;
    const draft = this.view.personal ? this.#ownDraft(record) : this.#teammateDraft(record);
    const known = sharedWithId(this.store, subject);
    if (known && (known.author === author || this.view.personal)) {
      // It may have been lost in a recovery. Saving one that is still here changes nothing.
      if (known.state === 'live' && !isPublished(this.store, subject)) this.drafts.push({ ...draft, id: known.local });
      return;
    }
    if (known) this.#giveWay(known);
    const local = this.#heldCopy(record, draft) ?? this.#localId(subject);
    const retractions = this.store.all<LedgerEntry>(
      `SELECT * FROM team_records WHERE subject = ? AND type = 'retraction'`,
      subject,
    );
    const retracted = retractions.some((retraction) => this.#mayRetract(retraction, author));
    addShared(this.store, { id: subject, local, author, state: retracted ? 'retracted' : 'live' });
    if (!retracted) this.drafts.push({ ...draft, id: local });
  }

  #ownDraft({ subject, fields }: OpenedRecord): Draft {
    return prepareMemory({ ...fields, id: subject, scope: 'user' }, 'user');
  }

  #teammateDraft({ subject, fields, author }: OpenedRecord): Draft {
    const memory = memoryFromTeam(fields, this.view.names.get(author)!);
    const replaces = memory.replaces.map((id) => this.#localId(id));
    // With a digest, the reader's own later save of the same text would become a vote on it, and go with its retraction.
    return { ...prepareMemory({ ...memory, id: subject, replaces }, 'teammate'), digest: undefined };
  }

  /** After leaving and joining again, the store still holds what it wrote and what it was sent. */
  #heldCopy({ subject, author }: OpenedRecord, { text, speaker }: Draft): string | undefined {
    const same = `SELECT id FROM memories WHERE id = ? AND text = ? AND id NOT IN (SELECT local FROM shared)
      AND (? OR (author = 'teammate' AND speaker = ?))`;
    return this.store.value(same, subject, text, Number(author === this.view.signer.key), speaker ?? null);
  }

  /** The first to publish an id owns it. Two people can hold one id after importing the same bundle. */
  #giveWay({ id, author }: Shared): void {
    if (isPublished(this.store, id) || author !== this.view.signer.key)
      throw refusal("It takes the id of another member's memory.");
    this.store.run('UPDATE shared SET id = ? WHERE id = ?', newId(), id);
  }

  #mayRetract({ author, position }: Pick<LedgerEntry, 'author' | 'position'>, owner: string): boolean {
    const { personal, roster } = this.view;
    return personal || author === owner || Boolean(roster.memberAt(position, author)?.admin);
  }

  /** One whose memory is unknown waits in the ledger, and is judged if that memory comes. */
  #takeRetraction({ subject, author, stage }: OpenedRecord): void {
    const known = sharedWithId(this.store, subject);
    if (!known && this.view.personal)
      addShared(this.store, { id: subject, local: subject, author, state: 'retracted' });
    if (!known) return;
    if (!this.#mayRetract({ author, position: stage.position }, known.author))
      throw refusal("It retracts another member's memory, and its author is no admin.");
    this.store.run(`UPDATE shared SET state = 'retracted' WHERE id = ? AND state = 'live'`, subject);
  }

  #takeEvent({ subject, fields, author }: OpenedRecord): string {
    const { personal, signer, names } = this.view;
    const from = { key: author === signer.key ? undefined : author, name: names.get(author)! };
    const event = personal
      ? validate(eventEntry.shape.event, { ...fields, memory: subject })
      : voteFromTeam(fields, this.#localId(subject), from);
    addEvent(this.store, event);
    return event.id;
  }
}

export type Arrival = { hash: string; record: OpenedRecord } | { hash: string; fault: unknown };

/** Unseals and verifies the lines that are new to the store. */
export function openLines(view: TeamView, lines: readonly string[]): Promise<Arrival[]> {
  const fresh = lines.map((line) => ({ line, hash: hashOf(line) })).filter(({ hash }) => !isEntered(view.store, hash));
  return Promise.all(
    fresh.map(({ line, hash }) =>
      openRecord(view, line, hash).then(
        (record) => ({ hash, record }),
        (fault: unknown) => ({ hash, fault }),
      ),
    ),
  );
}

/** Accepts or quarantines each, in one transaction. Returns how many memories were new. */
export function receive(
  view: TeamView,
  stores: readonly Store[],
  arrivals: readonly Arrival[],
  refused: Refused[],
): number {
  const { store } = view;
  return store.write(() => {
    const intake = new Intake(view, stores);
    for (const arrival of arrivals) screen(store, arrival.hash, refused, () => intake.take(arrival));
    return saveDrafts(store, intake.drafts).filter(({ outcome }) => outcome === 'saved').length;
  });
}
