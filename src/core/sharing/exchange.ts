import { setTimeout as sleep } from 'node:timers/promises';
import { TacitError } from '../errors.js';
import type { Store } from '../store/store.js';
import { acceptLinks, type TeamView, viewOf } from './chain.js';
import { dropDisowned, enter, erasable, eraseRetracted, noteErased, resendMissing } from './ledger.js';
import { isLink, readLink } from './links.js';
import { type Membership, membershipOf, noTeam, syncStateOf, updateSyncState } from './membership.js';
import { gatherOutbox, nextBatch } from './outbox.js';
import type { Refused } from './quarantine.js';
import { type Arrival, openLines, receive } from './receive.js';
import type { Remote } from './remote.js';
import { hashOf } from './seal.js';

export interface SyncReport {
  /** Records: memories, votes and retractions. */
  sent: number;
  /** Memories that are new here. */
  received: number;
  /** Memories that were erased here. */
  retracted: number;
  quarantined: Refused[];
  /** The remote had lost lines. What this member can restore has been sent again. */
  rolledBack: boolean;
}

interface Party {
  store: Store;
  /** All of this person's stores. */
  stores: readonly Store[];
  membership: Membership;
  remote: Remote;
  onProgress?: (done: number, total: number) => void;
}

// Short transactions let a hook write in between.
const LINES_AT_ONCE = 1000;
const ATTEMPTS = 40;

/** One conversation with a remote. Each step is safe to repeat, and the cursor moves last. */
export class Exchange {
  readonly report: SyncReport = { sent: 0, received: 0, retracted: 0, quarantined: [], rolledBack: false };
  #cursor: string | undefined;
  #collisions = 0;

  /** `full` reads the log from its start, which retries the quarantine and restores lines missing from the middle. */
  constructor(
    readonly party: Party,
    { full = false } = {},
  ) {
    this.#cursor = full ? undefined : syncStateOf(party.store).cursor;
  }

  async sync(): Promise<TeamView> {
    const { store, remote } = this.party;
    for (;;) {
      const view = await this.#pull();
      gatherOutbox(view);
      const batch = nextBatch(view);
      if (!batch.length) {
        await this.#eraseRemotely();
        return view;
      }
      const lines = batch.map(({ line }) => line);
      if (await remote.append(lines, { after: this.#cursor })) {
        store.write(() => batch.forEach((entry) => enter(store, entry)));
        this.report.sent += batch.length;
      } else await this.#backOff();
    }
  }

  /** Adds the link that `make` builds on the newest chain. Another admin's change just means building it again. */
  async change(make: (view: TeamView) => Promise<string | undefined>): Promise<TeamView> {
    for (;;) {
      const view = await this.sync();
      const line = await make(view);
      if (!line) return view;
      // A removal lists the member's records, so it must have seen them all.
      const exclusive = readLink(line).action === 'remove';
      if (await this.party.remote.append([line], { after: this.#cursor, exclusive })) {
        const after = await this.sync();
        if (after.roster.stageAt(hashOf(line))) return after;
      }
      await this.#backOff();
    }
  }

  async #pull(): Promise<TeamView> {
    const { store, membership, remote } = this.party;
    const { lines, cursor, rewound } = await remote.read(this.#cursor);
    // The member may have left, in another process, while the remote was answering.
    if (membershipOf(store)?.fingerprint !== membership.fingerprint) throw noTeam(membership.personal);
    const view = await viewOf(store, membership, acceptLinks(store, lines, this.report.quarantined));
    dropDisowned(view);
    await this.#receive(
      view,
      lines.filter((line) => !isLink(line)),
    );
    this.report.retracted += eraseRetracted(store);
    if ((rewound || !this.#cursor) && (await this.#restore(view, lines, cursor))) return this.#pull();
    this.report.rolledBack ||= rewound;
    if (cursor !== this.#cursor) updateSyncState(store, { cursor });
    this.#cursor = cursor;
    return view;
  }

  async #receive(view: TeamView, records: readonly string[]): Promise<void> {
    const open = (start: number): Promise<Arrival[]> => openLines(view, records.slice(start, start + LINES_AT_ONCE));
    let opening = open(0);
    for (let done = 0; done < records.length; done += LINES_AT_ONCE) {
      const arrivals = await opening;
      // Other threads check the next signatures while this one stores.
      opening = open(done + LINES_AT_ONCE);
      this.report.received += receive(view, this.party.stores, arrivals, this.report.quarantined);
      this.party.onProgress?.(done + arrivals.length, records.length);
    }
  }

  /** Given the whole log, puts back the links that it lacks and queues own records. True if it must be read again. */
  async #restore(view: TeamView, lines: readonly string[], after: string | undefined): Promise<boolean> {
    const onRemote = new Set(lines.map(hashOf));
    resendMissing(view, onRemote);
    const missing = view.roster.stages.flatMap(({ link }) => (onRemote.has(link.hash) ? [] : link.line));
    if (!missing.length) return false;
    this.report.rolledBack ||= Boolean(this.#cursor);
    await this.party.remote.append(missing, { after });
    await this.#backOff();
    return true;
  }

  async #eraseRemotely(): Promise<void> {
    const { store, remote } = this.party;
    const hashes = remote.erase ? erasable(store) : [];
    if (!hashes.length) return;
    await remote.erase?.(hashes);
    noteErased(store, hashes);
  }

  async #backOff(): Promise<void> {
    if (++this.#collisions > ATTEMPTS)
      throw new TacitError('unavailable', 'The remote kept changing during the sync.', {
        hint: 'Nothing is lost. Try again.',
      });
    await sleep(Math.random() * Math.min(20 * 2 ** this.#collisions, 3000));
  }
}
