import * as z from 'zod/mini';
import { describeAddress } from '../../adapters/remotes/address.js';
import { TacitError } from '../../core/errors.js';
import { rosterOf, type TeamView, viewOf } from '../../core/sharing/chain.js';
import { parsePublicId, plainName } from '../../core/sharing/identity.js';
import { hashesBy } from '../../core/sharing/ledger.js';
import { addingLink, type Authority, fingerprintOf, removingLink } from '../../core/sharing/links.js';
import { syncStateOf } from '../../core/sharing/membership.js';
import { quarantined } from '../../core/sharing/quarantine.js';
import { defineOperation } from '../operation.js';
import { whichTeam } from './identity.js';
import { refusedSchema, withExchange } from './sync.js';
import { requireTeam } from './teams.js';

function authorityOf({ roster, signer, keys }: TeamView): Authority {
  if (roster.members.get(signer.key)?.admin) return { signer, keys, previous: roster.latest.link.hash };
  throw new TacitError('not_permitted', 'Only an admin can change the members.', {
    hint: '`tacit team list` shows who is one.',
  });
}

export const teamAdd = defineOperation({
  summary: 'Add a member, who can then read all that the team has shared',
  effect: 'guarded',
  local: true,
  input: z.strictObject({ id: z.string(), name: z.optional(z.string()), admin: z.optional(z.boolean()), ...whichTeam }),
  output: () =>
    z.object({
      name: z.string(),
      fingerprint: z.string(),
      /** A fingerprint that also vouches for every change of members so far. */
      invitation: z.string(),
    }),
  async run(workspace, { id, name, admin = false, user }) {
    const given = parsePublicId(id);
    const newcomer = { ...given, name: name ? plainName(name) : given.name };
    const team = await requireTeam(workspace, user);
    const link = async (view: TeamView): Promise<string | undefined> => {
      const authority = authorityOf(view);
      const known = view.roster.members.get(newcomer.key);
      const unchanged = known?.recipient === newcomer.recipient && (known.admin || !admin) && !name;
      if (unchanged || newcomer.key === view.signer.key) return undefined;
      return addingLink(authority, newcomer, admin || view.personal || Boolean(known?.admin));
    };
    const { names, roster } = await withExchange(workspace, team, (exchange) => exchange.change(link));
    const { fingerprint } = team.membership;
    const invitation = `${fingerprint}-${fingerprintOf(roster.latest.link)}`;
    return { name: names.get(newcomer.key)!, fingerprint, invitation };
  },
});

const SHORTEST_KEY = 8;

/** By public id, by name, or by the start of a key. */
function findMember({ roster, names }: TeamView, given: string): string {
  const wanted = given.trim().toLowerCase();
  const start = wanted.split('.').at(-1)!;
  const isWanted = (key: string): boolean =>
    (start.length >= SHORTEST_KEY && key.startsWith(start)) || names.get(key)?.toLowerCase() === wanted;
  const [key, another] = [...roster.members.keys()].filter(isWanted);
  if (key && !another) return key;
  const fault = `${key ? 'More than one' : 'No'} member matches "${given.slice(0, 80)}".`;
  throw new TacitError(key ? 'ambiguous' : 'not_found', fault, { hint: 'Give a key from `tacit team list`.' });
}

export const teamRemove = defineOperation({
  summary: 'Remove a member and rotate the team key',
  effect: 'guarded',
  local: true,
  input: z.strictObject({ member: z.string(), ...whichTeam }),
  output: () => z.object({ name: z.string() }),
  async run(workspace, { member: given, user }) {
    let member: string | undefined;
    const link = async (view: TeamView): Promise<string | undefined> => {
      const authority = authorityOf(view);
      const { members } = view.roster;
      member ??= findMember(view, given);
      if (!members.has(member)) return undefined;
      // Whoever makes the new key knows it.
      if (member === view.signer.key)
        throw new TacitError('not_permitted', 'You cannot remove yourself.', { hint: 'Ask another admin.' });
      const remaining = [...members.values()].filter(({ key }) => key !== member).map(({ recipient }) => recipient);
      return removingLink(authority, { member, remaining, kept: hashesBy(view.store, member) });
    };
    const team = await requireTeam(workspace, user);
    const { names } = await withExchange(workspace, team, (exchange) => exchange.change(link));
    return { name: names.get(member!)! };
  },
});

export const teamList = defineOperation({
  summary: 'Show the team as of the last sync',
  effect: 'manage',
  input: z.strictObject(whichTeam),
  output: () =>
    z.object({
      fingerprint: z.string(),
      remote: z.string(),
      lastSync: z.optional(z.string()),
      members: z.array(z.object({ name: z.string(), key: z.string(), admin: z.boolean(), you: z.boolean() })),
      quarantined: z.array(refusedSchema()),
    }),
  async run(workspace, { user }) {
    const { store, membership } = await requireTeam(workspace, user);
    const { roster, names } = await viewOf(store, membership, rosterOf(store));
    return {
      fingerprint: membership.fingerprint,
      remote: describeAddress(membership.remote),
      lastSync: syncStateOf(store).time,
      members: [...roster.members.values()].map(({ key, admin }) => ({
        name: names.get(key)!,
        key,
        admin,
        you: key === membership.me,
      })),
      quarantined: quarantined(store),
    };
  },
});
