// The membership chain and team keys that a store has accepted. The chain only ever grows.
import { TacitError } from '../errors.js';
import type { Store } from '../store/store.js';
import { decryptWith, type Signer, signerOf } from './identity.js';
import { fingerprintOf, isLink, type Link, readLink, verifyLink } from './links.js';
import type { Membership } from './membership.js';
import { type Refused, screen } from './quarantine.js';
import { Roster } from './roster.js';
import { hashOf } from './seal.js';

/** All that it takes to seal and open a team's records. */
export interface TeamView {
  store: Store;
  personal: boolean;
  signer: Signer;
  roster: Roster;
  /** One for each epoch. */
  keys: string[];
  names: Map<string, string>;
}

export const rosterOf = (store: Store): Roster =>
  new Roster(store.column<string>('SELECT line FROM team_links ORDER BY position').map(readLink));

export function saveRoster(store: Store, { stages }: Roster): void {
  store.write(() => {
    for (const { position, link } of stages)
      store.run('INSERT OR IGNORE INTO team_links VALUES (?, ?)', position, link.line);
  });
}

/** Of two valid links with one parent, the one that the remote took first stands. */
export function acceptLinks(store: Store, lines: readonly string[], refused: Refused[]): Roster {
  const links = lines.filter(isLink);
  if (!links.length) return rosterOf(store);
  return store.write(() => {
    const roster = rosterOf(store);
    for (const line of links) {
      const hash = hashOf(line);
      if (!roster.stageAt(hash)) screen(store, hash, refused, () => roster.extend(verifyLink(line)));
    }
    saveRoster(store, roster);
    return roster;
  });
}

/** The chain up to the link with this fingerprint, which vouches for all before it through their hashes. */
export function chainTo(fingerprint: string, lines: readonly string[]): Roster | undefined {
  const byHash = new Map(lines.filter(isLink).map((line) => [hashOf(line), line]));
  const chain: Link[] = [];
  let line = byHash.get([...byHash.keys()].find((hash) => fingerprintOf({ hash }) === fingerprint) ?? '');
  while (line) {
    const link = verifyLink(line);
    chain.push(link);
    if (link.action === 'found') return new Roster(chain.reverse());
    line = byHash.get(link.previous);
  }
  return undefined;
}

async function keysFrom(store: Store, grant: Link, identity: string): Promise<string[]> {
  const cached = store.state<{ grant: string; keys: string[] }>('team-keys');
  if (cached?.grant === grant.hash) return cached.keys;
  const text = await decryptWith(identity, grant.keys).catch(() => '');
  if (!/^[\da-f]{64}(?:,[\da-f]{64})*$/.test(text)) {
    throw new TacitError('key_wrong', "Your identity does not open the team's keys.", {
      hint: 'Ask an admin to run `tacit team add` again with your `tacit team id`.',
    });
  }
  store.setState('team-keys', { grant: grant.hash, keys: text.split(',') });
  return text.split(',');
}

export async function viewOf(store: Store, { identity, me, personal }: Membership, roster: Roster): Promise<TeamView> {
  if (!roster.members.has(me)) {
    const removed = roster.wasEverMember(me);
    throw new TacitError('not_permitted', `You ${removed ? 'were removed from' : 'are not a member of'} this team.`, {
      hint: `An admin can add the id that \`tacit team id\` prints.${removed ? ' `tacit team leave` stops syncing.' : ''}`,
    });
  }
  const keys = await keysFrom(store, roster.grantTo(me), identity);
  return { store, personal, signer: signerOf(identity), roster, keys, names: roster.names(keys) };
}
