import { preview } from '../../../core/render/text.js';
import type { Result } from '../../../operations/results.js';
import { type Commands, defineCommand } from '../command.js';
import { asText, formatList, formatResult, table } from '../format.js';
import { filterOptions, filtersOf } from '../options.js';

function formatOrigin({ id, ref, time, branch, commit, task, session, replaces, files, details = {} }: Result): string {
  const fields = {
    id,
    ref: ref !== commit && ref,
    time,
    branch,
    commit,
    task,
    session,
    replaces: replaces.join(', '),
    files: files.join(', '),
    ...details,
    sha: details.sha !== commit && details.sha,
  };
  return table(
    Object.entries(fields).flatMap(([name, value]) => (value ? [[name, preview(asText(value), 400)]] : [])),
    '  ',
  );
}

export const commands: Commands = {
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
};
