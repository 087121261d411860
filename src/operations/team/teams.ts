import { type Membership, membershipOf, noTeam } from '../../core/sharing/membership.js';
import type { Store } from '../../core/store/store.js';
import type { Workspace } from '../workspace/workspace.js';

export interface Team {
  store: Store;
  membership: Membership;
}

/** The project's team or, with `user`, the one that a person's own machines form. */
export async function requireTeam(workspace: Workspace, user = false): Promise<Team> {
  if (!user) workspace.requireProject();
  const store = await workspace.existingStore(user ? 'user' : 'repo');
  const membership = membershipOf(store);
  if (store && membership) return { store, membership };
  throw noTeam(user);
}

export async function teamsOf(workspace: Workspace): Promise<Team[]> {
  return (await workspace.stores()).flatMap((store) => {
    const membership = membershipOf(store);
    return membership ? [{ store, membership }] : [];
  });
}
