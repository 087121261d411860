import { shortId } from '../../../core/memory/ids.js';
import { countMemories, plural, preview } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import type { Result } from '../../../operations/results.js';
import { type Commands, defineCommand, type Invocation } from '../command.js';
import { withCommas } from '../format.js';
import { storeOf, storeOption } from '../options.js';

/** A sentence to append to the question whether to forget these. */
async function retractionNote(memories: (Result | undefined)[], call: Invocation['call']): Promise<string> {
  for (const memory of memories) {
    if (!memory || memory.author === 'teammate') continue;
    // It fails without a team, and for what is never shared.
    const sharing = await call('share', { id: memory.id, dryRun: true }).catch(() => undefined);
    if (sharing?.alreadyShared.length) return ' What you shared is erased for the whole team.';
  }
  return '';
}

function describePruned({ pruned, kinds }: OutputOf<'prune'>): string {
  const parts = Object.entries(kinds).map(([kind, count]) => `${kind}: ${withCommas(count)}`);
  return `${countMemories(pruned)}${parts.length ? ` (${parts.join(', ')})` : ''}`;
}

export const commands: Commands = {
  forget: defineCommand({
    summary: 'Erase memories for good, from the trash and backups too',
    args: '<id...>',
    options: { turns: { type: 'boolean', description: 'Also erase the turns of conversation that they came from' } },
    confirms: true,
    examples: ['forget 7k2m9x4q'],
    async run({ args, options, terminal, call }) {
      const found = await Promise.all(args.map((id) => call('show', { id }).catch(() => undefined)));
      await terminal.confirm(
        `Erase ${found.map((memory, index) => (memory ? `"${preview(memory.text, 60)}"` : args[index])).join(', ')} for good?${await retractionNote(found, call)}`,
      );
      const sources = await call('sourceTurns', { id: found.flatMap((memory) => memory?.id ?? []) }).catch(() => ({
        results: [],
      }));
      const turns = sources.results.map(({ id }) => shortId(id));
      const said = `${plural(turns.length, 'turn')} of conversation`;
      const withTurns =
        options.turns ||
        (turns.length > 0 && !terminal.flags.yes && (await terminal.offer(`Also erase the ${said} that said it?`)));
      const result = await call('forget', { id: withTurns ? [...args, ...turns] : args });
      terminal.show(result, () => `Erased ${countMemories(result.forgotten.length)}.`);
      if (turns.length && !withTurns)
        terminal.note(`It is still in ${said}. To erase that too: tacit forget ${turns.join(' ')}`);
    },
  }),

  clear: defineCommand({
    summary: "Move all of the project's memories to the encrypted trash",
    options: storeOption,
    confirms: true,
    examples: ['clear'],
    async run({ options, terminal, call }) {
      await terminal.confirm(`Move all of ${options.user ? 'your user' : "this project's"} memories to the trash?`);
      const result = await call('clear', storeOf(options));
      terminal.show(
        result,
        () =>
          `Moved ${countMemories(result.cleared)} to the trash. \`tacit restore${options.user ? ' --user' : ''}\` brings them back.`,
      );
    },
  }),

  restore: defineCommand({
    summary: 'Bring back everything in the trash',
    options: storeOption,
    examples: ['restore'],
    async run({ options, terminal, call }) {
      const result = await call('restore', storeOf(options));
      terminal.show(result, () =>
        result.restored
          ? `Restored ${countMemories(result.restored)}.`
          : 'Nothing was restored. Only `tacit clear` fills the trash; `tacit forget` has no way back.',
      );
    },
  }),

  prune: defineCommand({
    summary: 'Remove old memories, sparing the pinned and the hand-saved',
    options: {
      days: { type: 'number', description: 'Remove what is older than this' },
      max: { type: 'number', description: 'Remove the oldest until this many are left' },
      'dry-run': { type: 'boolean', description: 'Only say what would go' },
      'include-pinned': { type: 'boolean', description: 'Do not spare pinned memories' },
      'include-saved': { type: 'boolean', description: 'Do not spare what a person, agent or teammate saved' },
      ...storeOption,
    },
    confirms: true,
    examples: ['prune --days 365 --dry-run', 'prune --max 10000'],
    async run({ options, terminal, call }) {
      const { days, max, 'include-pinned': includePinned, 'include-saved': includeSaved } = options;
      const request = { days, max, includePinned, includeSaved, ...storeOf(options) };
      const plan = await call('prune', { ...request, dryRun: true });
      if (options['dry-run'])
        return terminal.show(plan, () => `Would remove ${describePruned(plan)} and keep ${withCommas(plan.kept)}.`);
      if (plan.pruned) await terminal.confirm(`Remove ${describePruned(plan)}?`);
      const result = await call('prune', request);
      terminal.show(result, () => `Removed ${describePruned(result)} and kept ${withCommas(result.kept)}.`);
    },
  }),
};
