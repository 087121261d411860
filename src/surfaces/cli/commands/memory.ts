import { TacitError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { shortId } from '../../../core/memory/ids.js';
import { countMemories, plural, preview } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import type { Result } from '../../../operations/results.js';
import { type Commands, defineCommand } from '../command.js';
import { formatList, formatResult, indent, table } from '../format.js';
import { filterOptions, filtersOf, storeOf, storeOption } from '../options.js';
import type { Paint, Terminal } from '../terminal.js';
import { formatSharing, retractionNote } from './team/report.js';

function textFrom(words: string[], terminal: Terminal): Promise<string> | string {
  if (words.length && words.join() !== '-') return words.join(' ');
  if (words.length || terminal.hasPipedInput) return terminal.readInput(LIMITS.textBytes);
  throw new TacitError('invalid_input', 'The text is missing.', { hint: 'Give it as an argument, or pipe it in.' });
}

function formatSaved({ id, outcome, redacted, similar }: OutputOf<'remember'>, paint: Paint): string {
  const name = paint('cyan', shortId(id));
  if (outcome !== 'saved')
    return `Already known as ${name}, and now confirmed. To change its kind or tags, use \`tacit correct\`.`;
  const saved = `Remembered ${name}${redacted ? ', without its secret or private parts' : ''}.`;
  if (!similar.length) return saved;
  return `${saved} It may repeat or contradict:\n${indent(formatList(similar, paint))}\nIf one of these no longer holds, run \`tacit feedback <id> outdated\`.`;
}

function formatOrigin({ id, ref, time, branch, commit, task, session, replaces, files, details = {} }: Result): string {
  const fields = {
    id,
    ref,
    time,
    branch,
    commit,
    task,
    session,
    replaces: replaces.join(', '),
    files: files.join(', '),
    ...details,
  };
  const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return table(
    Object.entries(fields).flatMap(([name, value]) => (value ? [[name, preview(asText(value), 400)]] : [])),
    '  ',
  );
}

const describing = {
  kind: { type: 'string', description: 'decision, pattern, context (the default), bug or preference' },
  tag: { type: 'string', multiple: true, description: 'Add a tag' },
  cite: { type: 'string', multiple: true, value: 'place', description: 'Cite code: path, path:10-24 or path#symbol' },
} as const;

const pinCommand = (pinned: boolean, summary: string) =>
  defineCommand({
    summary,
    args: '<id>',
    confirms: true,
    examples: [`${pinned ? 'pin' : 'unpin'} 7k2m9x4q`],
    async run({ args, terminal, call }) {
      if (terminal.hasAgent)
        await terminal.confirm(`${pinned ? 'Start' : 'No longer start'} every conversation with ${args[0]}?`);
      const result = await call('pin', { id: args[0]!, pinned });
      terminal.show(result, () => `${pinned ? 'Pinned' : 'Unpinned'} ${shortId(result.id)}.`);
    },
  });

export const commands: Commands = {
  remember: defineCommand({
    summary: 'Save a fact, from the arguments or from standard input',
    args: '[text...]',
    options: {
      ...describing,
      scope: { type: 'string', description: 'repo (the default), user (all projects) or session (one conversation)' },
      replaces: { type: 'string', multiple: true, value: 'id', description: 'The memory that this one corrects' },
      title: { type: 'string', description: 'A short title' },
      record: { type: 'boolean', description: 'A standing decision, which never fades or expires' },
    },
    examples: [
      'remember "Prices are stored in cents" --kind decision --cite src/money.ts#toCents',
      'remember "Use tabs." --kind preference --scope user',
      'remember --title "Release steps" < notes.md',
    ],
    async run({ args, options: { kind, scope, title, replaces, ...options }, terminal, call }) {
      const described = {
        kind,
        scope,
        title,
        replaces,
        tags: options.tag,
        citations: options.cite,
        status: options.record ? 'record' : undefined,
      };
      const saved = await call('remember', { text: await textFrom(args, terminal), ...described });
      terminal.show(saved, (paint) => formatSaved(saved, paint) + formatSharing(saved.id, saved.team));
    },
  }),

  show: defineCommand({
    summary: 'Show one memory in full',
    args: '<id>',
    examples: ['show 7k2m9x4q'],
    async run({ args, terminal, call }) {
      const result = await call('show', { id: args[0]! });
      terminal.show(
        result,
        (paint) => `${formatResult(result, paint, { full: true })}\n\n${paint('dim', formatOrigin(result))}`,
      );
    },
  }),

  list: defineCommand({
    summary: 'List memories, newest first',
    options: {
      limit: { type: 'number', short: 'n', description: 'How many, 20 by default and up to 1,000' },
      offset: { type: 'number', description: 'How many to pass over' },
      pinned: { type: 'boolean', description: 'Only pinned memories' },
      all: { type: 'boolean', description: 'Include memories that were replaced' },
      ...filterOptions,
    },
    examples: ['list --kind decision', 'list --file src/billing --since 2026-12-01'],
    async run({ options, terminal, call }) {
      const { limit, offset = 0, pinned, all } = options;
      const page = await call('list', { limit, offset, pinned, all, ...filtersOf(options) });
      terminal.show(
        page,
        (paint) =>
          formatList(page.results, paint) || 'No memories match. `tacit remember` and `tacit capture` add some.',
      );
      if (page.more && !terminal.flags.json)
        terminal.note(`There are more: add --offset ${offset + page.results.length}.`);
    },
  }),

  correct: defineCommand({
    summary: 'Replace a memory with a new text',
    args: '<id> [text...]',
    options: describing,
    examples: ['correct 7k2m9x4q "The port is 8080"'],
    async run({ args: [id, ...words], options, terminal, call }) {
      const saved = await call('correct', {
        id: id!,
        text: await textFrom(words, terminal),
        kind: options.kind,
        tags: options.tag,
        citations: options.cite,
      });
      terminal.show(saved, (paint) => formatSaved(saved, paint) + formatSharing(saved.id, saved.team));
    },
  }),

  pin: pinCommand(true, 'Start every conversation with a memory'),
  unpin: pinCommand(false, 'Stop doing so'),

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
      terminal.show(result, () => `Restored ${countMemories(result.restored)}.`);
    },
  }),
};
