import { shortId } from '../../../core/memory/ids.js';
import { countMemories, plural, preview } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { formatList, formatResult } from '../format.js';
import { formatReport } from './team-messages.js';

const proposedNote = ({ proposed }: OutputOf<'sync'>): string =>
  proposed
    ? `\n${plural(proposed, 'memory stays', 'memories stay')} private until you share: see \`tacit share\`.`
    : '';

export const commands: Commands = {
  share: defineCommand({
    summary: 'Share memories with the team; with no id, list those that wait for it',
    args: '[id...]',
    options: { dismiss: { type: 'boolean', description: 'Keep these proposed memories private instead' } },
    confirms: true,
    examples: ['share 7k2m9x4q', 'share'],
    async run({ args, options, terminal, call }) {
      if (!args.length) {
        const { results } = await call('shareProposals', {});
        const advice = 'Share one with `tacit share <id>`, or keep it private with --dismiss.';
        return terminal.show({ results }, (paint) =>
          results.length
            ? `${formatList(results, paint)}\n${advice}`
            : 'Nothing is proposed. `tacit share <id>` shares a memory.',
        );
      }
      if (options.dismiss) {
        const dismissed: string[] = [];
        for (const id of args) dismissed.push((await call('dismissShare', { id })).id);
        return terminal.show({ dismissed }, () => `Kept ${countMemories(dismissed.length)} private.`);
      }
      const { shared } = await call('share', { id: args, dryRun: true });
      if (shared.length && !terminal.flags.yes) {
        for (const id of shared)
          terminal.note(formatResult(await call('show', { id }), (_, text) => text, { full: true }));
        await terminal.confirm(`Share ${countMemories(shared.length)}, and any code cited, with the team?`);
      }
      const result = await call('share', { id: args });
      terminal.show(result, () =>
        [
          ...result.shared.map((id) => `Shared ${shortId(id)}. It goes out with the next sync.`),
          ...result.alreadyShared.map((id) => `${shortId(id)} is shared already.`),
        ].join('\n'),
      );
    },
  }),
  retract: defineCommand({
    summary: 'Erase a shared memory for the whole team, as its author or an admin',
    args: '<id>',
    confirms: true,
    examples: ['retract 7k2m9x4q'],
    async run({ args: [id], terminal, call }) {
      const memory = await call('show', { id: id! }).catch(() => undefined);
      await terminal.confirm(`Erase ${memory ? `"${preview(memory.text, 60)}"` : id} for everyone?`);
      const result = await call('retract', { id: id! });
      terminal.show(result, () => `Erased ${shortId(result.id)}. The retraction goes out with the next sync.`);
    },
  }),
  sync: defineCommand({
    summary: 'Exchange shared memories with the remote now',
    options: {
      full: { type: 'boolean', description: 'Read the whole remote again: retry the quarantine, restore what it lost' },
    },
    examples: ['sync'],
    async run({ options, terminal, call }) {
      const report = await call('sync', { full: options.full });
      terminal.show(report, () => formatReport(report) + proposedNote(report));
    },
  }),
};
