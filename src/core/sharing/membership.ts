import { TacitError } from '../errors.js';
import type { Store } from '../store/store.js';

/** A store's place in a team. It holds secrets, so it is kept only in the encrypted store. */
export interface Membership {
  fingerprint: string;
  /** One person's machines, which share all user memory and trust each other fully. */
  personal: boolean;
  /** A git remote's name or URL, or a PostgreSQL URL. */
  remote: string;
  /** This member's secret identity, and the public key that names it. */
  identity: string;
  me: string;
}

interface SyncState {
  cursor?: string;
  /** When a sync last succeeded. */
  time?: string;
  /** Why the latest sync failed. */
  fault?: string;
}

export const membershipOf = (store: Store | undefined): Membership | undefined => store?.state<Membership>('team');

export const noTeam = (personal: boolean): TacitError =>
  new TacitError('not_found', personal ? 'User memory has no remote.' : 'This project has no team.', {
    hint: personal
      ? 'Run `tacit team init --user --remote <url>`.'
      : 'Run `tacit team init`, or `tacit team join <fingerprint>`.',
  });

export const syncStateOf = (store: Store): SyncState => store.state<SyncState>('team-sync') ?? {};

export function updateSyncState(store: Store, change: SyncState): void {
  store.write(() => store.setState('team-sync', { ...syncStateOf(store), ...change }));
}

/** The memories stay. */
export function dropMembership(store: Store): void {
  store.write(() => {
    for (const table of ['team_links', 'shared', 'team_records', 'quarantine']) store.run(`DELETE FROM ${table}`);
    for (const name of ['team', 'team-sync', 'team-keys']) store.setState(name, undefined);
  });
}
