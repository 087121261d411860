import { type Commands, defineCommand } from '../command.js';
import { table } from '../format.js';
import type { Terminal } from '../terminal.js';
import { formatQuarantine, formatReport } from './team-messages.js';

const user = { type: 'boolean', description: 'Your own machines and user memory, instead of the project' } as const;
const name = { type: 'string', value: 'name', description: 'The name that the team sees' } as const;
const remote = {
  type: 'string',
  value: 'url',
  description: 'A git remote or URL, or a PostgreSQL URL; - reads it from stdin. Default: origin',
} as const;

/** On stdin, a password stays out of the shell's history and the process list. */
async function remoteFrom(given: string | undefined, terminal: Terminal): Promise<string | undefined> {
  return given === '-' ? terminal.readSecret('Remote URL:') : given;
}

const joinCommand = (fingerprint: string, options: { user?: boolean }, elsewhere: boolean): string =>
  `tacit team join ${fingerprint}${options.user ? ' --user' : ''}${elsewhere ? ' --remote <url>' : ''}`;

const list = defineCommand({
  summary: 'Show the members, the fingerprint and any quarantined records',
  options: { user },
  examples: ['team list'],
  async run({ options, terminal, call }) {
    const team = await call('teamList', { user: options.user });
    const rows = team.members.map((member) => [
      member.key.slice(0, 16),
      member.name,
      [member.admin && 'admin', member.you && 'you'].filter(Boolean).join(', '),
    ]);
    const heading = `Team ${team.fingerprint} on ${team.remote}`;
    terminal.show(team, () => [heading, table(rows, '  '), ...formatQuarantine(team.quarantined)].join('\n'));
  },
});

export const commands: Commands = {
  team: { ...list, summary: 'Show the team; found, join or change it', examples: ['team'] },
  'team init': defineCommand({
    summary: 'Found a team for this project, with you as its admin',
    options: { remote, name, user },
    examples: ['team init', 'team init --user --remote git@example.com:dev/memory.git'],
    async run({ options, terminal, call }) {
      const input = { name: options.name, user: options.user, remote: await remoteFrom(options.remote, terminal) };
      const team = await call('teamInit', input);
      const join = joinCommand(team.fingerprint, options, team.remote !== 'origin');
      const next = options.user
        ? `All user memory now syncs. Keep the output of \`tacit team secret --user\` safe. On another machine:\n  TACIT_IDENTITY=<secret> ${join}`
        : `Nothing is shared until you run \`tacit share <id>\`. To bring somebody in:\n  they:  tacit team id\n  you:   tacit team add <their id>\n  they:  ${join}`;
      terminal.show(team, () => `Founded team ${team.fingerprint} on ${team.remote}.\n${next}`);
      if (team.otherTeams && !options.user)
        terminal.note(
          'This remote has another team too. If you meant to join it, run `tacit team leave` and ask its admin to add you.',
        );
    },
  }),
  'team id': defineCommand({
    summary: 'Print your public id, for an admin to add',
    options: { name, user },
    examples: ['team id'],
    async run({ options, terminal, call }) {
      const result = await call('teamId', { name: options.name, user: options.user });
      terminal.show(result, () => result.id);
    },
  }),
  'team add': defineCommand({
    summary: 'Add a member, who can then read all that the team has shared',
    args: '<id>',
    options: { admin: { type: 'boolean', description: 'They may change members and retract any memory' }, name, user },
    confirms: true,
    examples: ['team add Test_Author.age1….5f0c…'],
    async run({ args: [id], options, terminal, call }) {
      const team = await call('teamList', { user: options.user });
      const shared = options.user ? 'all of your user memory' : 'all that the team has shared';
      await terminal.confirmUnlessScripted(
        `Let ${id} read ${shared}${options.admin ? ', and change its members' : ''}?`,
      );
      const added = await call('teamAdd', { id: id!, name: options.name, admin: options.admin, user: options.user });
      const join = joinCommand(added.invitation, options, team.remote !== 'origin');
      terminal.show(
        added,
        () => `${added.name} is a member. Send them this by a channel that you both trust:\n  ${join}`,
      );
    },
  }),
  'team join': defineCommand({
    summary: 'Join a team that an admin has added you to, or give your team a new remote',
    args: '<fingerprint>',
    options: { remote, user },
    examples: ['team join 5f0c1d2e3a4b5c6d7e8f90a1b2c3d4e5'],
    async run({ args: [fingerprint], options, terminal, call }) {
      const place = { user: options.user, remote: await remoteFrom(options.remote, terminal) };
      const report = await call('teamJoin', { fingerprint: fingerprint!, ...place });
      terminal.show(report, () => `Joined team ${report.fingerprint}. ${formatReport(report)}`);
    },
  }),
  'team remove': defineCommand({
    summary: 'Remove a member, by name, key or public id, and rotate the team key',
    args: '<member>',
    options: { user },
    confirms: true,
    examples: ['team remove 5f0c1d2e'],
    async run({ args: [member], options, terminal, call }) {
      await terminal.confirm(`Remove ${member} from the team? They keep what was shared until now.`);
      const removed = await call('teamRemove', { member: member!, user: options.user });
      terminal.show(removed, () => `Removed ${removed.name} and rotated the team key.`);
    },
  }),
  'team list': list,
  'team leave': defineCommand({
    summary: 'Stop syncing on this machine; its memories stay',
    options: { user },
    confirms: true,
    examples: ['team leave'],
    async run({ options, terminal, call }) {
      await terminal.confirm('Stop syncing here? Anything not yet sent, retractions included, stays unsent.');
      const left = await call('teamLeave', { user: options.user });
      terminal.show(left, () => `Left team ${left.fingerprint}. Your key stays valid until an admin removes you.`);
    },
  }),
  'team secret': defineCommand({
    summary: 'Print your secret identity. As TACIT_IDENTITY it lets a new machine join as you',
    options: { user },
    confirms: true,
    examples: ['team secret'],
    async run({ options, terminal, call }) {
      await terminal.confirmSecret('your secret identity', 'Whoever has it can read and write as you.');
      const result = await call('teamSecret', { user: options.user });
      terminal.show(result, () => result.secret);
    },
  }),
};
