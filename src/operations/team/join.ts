import * as z from 'zod/mini';
import { git, linesOf } from '../../adapters/git/run.js';
import { describeAddress, normalizeAddress } from '../../adapters/remotes/address.js';
import { TacitError } from '../../core/errors.js';
import { acceptLinks, chainTo, saveRoster, viewOf } from '../../core/sharing/chain.js';
import { signerOf } from '../../core/sharing/identity.js';
import { fingerprintOf, foundingLink, readLink } from '../../core/sharing/links.js';
import { dropMembership, type Membership, membershipOf, updateSyncState } from '../../core/sharing/membership.js';
import type { Refused } from '../../core/sharing/quarantine.js';
import { Roster } from '../../core/sharing/roster.js';
import type { Store } from '../../core/store/store.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { identityOf, introduce, whichTeam } from './identity.js';
import { withRemote } from './remotes.js';
import { reportSchema, syncTeam } from './sync.js';
import { requireTeam } from './teams.js';

const placeInput = {
  /** A git remote's name or URL, or a PostgreSQL URL. By default the repository's own remote. */
  remote: z.optional(z.string()),
  ...whichTeam,
};

async function chooseRemote(workspace: Workspace, given: string | undefined, personal: boolean): Promise<string> {
  if (given !== undefined) return normalizeAddress(given, workspace.cwd ?? workspace.folders.home);
  const root = personal ? undefined : workspace.project?.repository?.root;
  const names = root ? linesOf(await git(root, ['remote'])) : [];
  if (names.includes('origin')) return 'origin';
  if (names.length === 1) return names[0]!;
  const lack = personal ? 'User memory needs a remote of your own.' : 'This project has no git remote called origin.';
  throw new TacitError('invalid_input', lack, { hint: 'Give a git or PostgreSQL URL with --remote.' });
}

function checkHasNoTeam(store: Store): void {
  const { fingerprint, personal } = membershipOf(store) ?? {};
  if (!fingerprint) return;
  throw new TacitError(
    'conflict',
    `${personal ? 'User memory' : 'This project'} has the team ${fingerprint} already.`,
    {
      hint: `To change teams, run \`tacit team leave${personal ? ' --user' : ''}\` first.`,
    },
  );
}

function enrol(store: Store, membership: Membership, roster: Roster): void {
  store.write(() => {
    checkHasNoTeam(store);
    // A sync that was under way when the last team was left may have written since.
    dropMembership(store);
    store.setState('team', membership);
    saveRoster(store, roster);
  });
}

export const teamInit = defineOperation({
  summary: 'Found a team, with you as its admin',
  effect: 'guarded',
  local: true,
  input: z.strictObject({ name: z.optional(z.string()), ...placeInput }),
  output: () =>
    z.object({
      fingerprint: z.string(),
      remote: z.string(),
      /** How many other teams the git remote has. Their fingerprints must come from a member, not from the remote. */
      otherTeams: z.int(),
    }),
  async run(workspace, { name, remote: given, user: personal = false }) {
    const store = await workspace.storeFor(personal ? 'user' : 'repo');
    checkHasNoTeam(store);
    const remote = await chooseRemote(workspace, given, personal);
    const identity = await identityOf(workspace, personal);
    const link = readLink(await foundingLink(signerOf(identity), await introduce(workspace, identity, name), personal));
    const membership = { fingerprint: fingerprintOf(link), personal, remote, identity, me: link.by };
    const otherTeams = await withRemote(workspace, membership, async (log) => {
      const teams = (await log.teams?.()) ?? [];
      await log.append([link.line], { after: undefined });
      return teams.length;
    });
    enrol(store, membership, new Roster([link]));
    await syncTeam(workspace, { store, membership });
    return { fingerprint: membership.fingerprint, remote: describeAddress(remote), otherTeams };
  },
});

/** The team's fingerprint and, in an invitation, that of the link which added the newcomer. */
function parseFingerprint(text: string): { fingerprint: string; anchor: string } {
  const [, fingerprint, anchor] = /^([\da-f]{32})(?:-([\da-f]{32}))?$/.exec(text.trim().toLowerCase()) ?? [];
  if (fingerprint) return { fingerprint, anchor: anchor ?? fingerprint };
  throw new TacitError('invalid_input', 'That is not a fingerprint.', {
    hint: 'Ask a member for the one that `tacit team list` shows.',
  });
}

async function enrolFromRemote(workspace: Workspace, store: Store, membership: Membership, anchor: string) {
  const { lines } = await withRemote(workspace, membership, (log) => log.read(undefined));
  const roster = chainTo(anchor, lines);
  const founding = roster?.stages[0]?.link;
  if (!roster || founding?.action !== 'found' || fingerprintOf(founding) !== membership.fingerprint) {
    throw new TacitError('not_found', `${describeAddress(membership.remote)} has no team with this fingerprint.`, {
      hint: 'Check the fingerprint, and give --remote if the team syncs elsewhere.',
    });
  }
  if (founding.personal !== membership.personal) {
    const fault = founding.personal
      ? "is for one person's user memory: add --user"
      : "is a project's: leave out --user";
    throw new TacitError('invalid_input', `This fingerprint ${fault}.`);
  }
  enrol(store, membership, roster);
  const refused: Refused[] = [];
  try {
    await viewOf(store, membership, acceptLinks(store, lines, refused));
    return refused;
  } catch (error) {
    dropMembership(store);
    throw error;
  }
}

export const teamJoin = defineOperation({
  summary: 'Join a team that an admin has added you to, or give your team a new remote',
  effect: 'guarded',
  local: true,
  input: z.strictObject({ fingerprint: z.string(), ...placeInput }),
  output: () => z.extend(reportSchema(), { fingerprint: z.string() }),
  async run(workspace, { fingerprint: text, remote: given, user: personal = false }) {
    const { fingerprint, anchor } = parseFingerprint(text);
    const store = await workspace.storeFor(personal ? 'user' : 'repo');
    const current = membershipOf(store);
    if (current?.fingerprint === fingerprint) {
      const remote = given === undefined ? current.remote : await chooseRemote(workspace, given, personal);
      const membership = { ...current, remote };
      await withRemote(workspace, membership, (log) => log.read(undefined));
      store.write(() => {
        store.setState('team', membership);
        updateSyncState(store, { cursor: undefined });
      });
      return { ...(await syncTeam(workspace, { store, membership })), fingerprint };
    }
    checkHasNoTeam(store);
    const remote = await chooseRemote(workspace, given, personal);
    const identity = await identityOf(workspace, personal);
    const membership = { fingerprint, personal, remote, identity, me: signerOf(identity).key };
    const refused = await enrolFromRemote(workspace, store, membership, anchor);
    const report = await syncTeam(workspace, { store, membership });
    return { ...report, quarantined: [...refused, ...report.quarantined], fingerprint };
  },
});

export const teamLeave = defineOperation({
  summary: 'Stop syncing on this machine. Its memories stay',
  effect: 'guarded',
  local: true,
  input: z.strictObject(whichTeam),
  output: () => z.object({ fingerprint: z.string() }),
  async run(workspace, { user }) {
    const { store, membership } = await requireTeam(workspace, user);
    dropMembership(store);
    return { fingerprint: membership.fingerprint };
  },
});
