import { type Commands, defineCommand } from '../command.js';
import { formatResults } from '../format.js';
import { filterOptions, filtersOf } from '../options.js';

export const commands: Commands = {
  recall: defineCommand({
    summary: 'Ask memory a question, in any words',
    args: '<query...>',
    options: { limit: { type: 'number', short: 'n', description: 'How many results, up to 100' }, ...filterOptions },
    examples: ['recall why do we store prices in cents', 'recall timeout --kind bug --since 2026-10-01'],
    async run({ args, options, terminal, call }) {
      const found = await call('recall', { query: args.join(' '), limit: options.limit, ...filtersOf(options) });
      terminal.show(found, (paint) => formatResults(found.results, paint) || 'Nothing is known about that.');
      for (const notice of found.notices) terminal.note(notice);
    },
  }),
};
