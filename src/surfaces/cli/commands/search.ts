import type { OutputOf } from '../../../operations/registry.js';
import type { Workspace } from '../../../operations/workspace/workspace.js';
import { type Commands, defineCommand } from '../command.js';
import { formatResult, indent } from '../format.js';
import { filterOptions, filtersOf } from '../options.js';
import type { Paint, Terminal } from '../terminal.js';

type Recalled = OutputOf<'recall'>['results'][number];
type Related = OutputOf<'related'>['results'][number];

const SHOWN_LINKS = 4;
const limit = { type: 'number', short: 'n', description: 'How many results, up to 100' } as const;

function formatExplanation(score: number, { signals, evidence, via }: NonNullable<Recalled['explanation']>): string {
  const parts = Object.entries(signals)
    .filter(([, part]) => part !== 0)
    .map(([signal, part]) => `${signal} ${part}${signal === 'graph' && via ? ` (via ${via})` : ''}`);
  return `score ${score}: ${parts.join(', ')}; evidence ${evidence}`;
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

function formatRecalled({ passage, score, explanation, ...result }: Recalled, paint: Paint): string {
  const shown = formatResult(result, paint);
  const matched = passage && !oneLine(shown).includes(oneLine(passage)) ? [`… ${oneLine(passage)}`] : [];
  const explained = explanation ? [paint('dim', formatExplanation(score, explanation))] : [];
  return [shown, ...[...matched, ...explained].map((line) => indent(line))].join('\n');
}

function formatRelated({ through, ...result }: Related, paint: Paint): string {
  const links = through.slice(0, SHOWN_LINKS).map(({ type, name }) => `${type} ${name}`);
  return `${formatResult(result, paint)}\n${indent(paint('dim', `linked: ${links.join(', ')}`))}`;
}

/** Finding nothing means little where there was nothing to search. */
async function explainEmptiness(workspace: Workspace, terminal: Terminal): Promise<void> {
  if (!workspace.project) terminal.note('This folder is not a project, so only your user memory was searched.');
  else if (!(await workspace.existingStore('repo')))
    terminal.note('This project has no memories yet. `tacit setup` takes in its history.');
}

export const commands: Commands = {
  recall: defineCommand({
    summary: 'Ask memory a question, in any words',
    args: '<query...>',
    options: {
      limit,
      explain: { type: 'boolean', description: "Show each signal's part in a result's score" },
      ...filterOptions,
    },
    examples: [
      'recall why do we store prices in cents',
      'recall what changed in checkout last week --explain',
      'recall timeout --kind bug --since 2026-10-01',
    ],
    async run({ args, options, terminal, call, workspace }) {
      const { limit, explain } = options;
      const found = await call('recall', { query: args.join(' '), limit, explain, ...filtersOf(options) });
      terminal.show(
        found,
        (paint) =>
          found.results.map((result) => formatRecalled(result, paint)).join('\n\n') || 'Nothing is known about that.',
      );
      for (const notice of found.notices) terminal.note(notice);
      if (!found.results.length && !terminal.flags.json) await explainEmptiness(await workspace(), terminal);
    },
  }),

  related: defineCommand({
    summary: 'List what is linked to a memory, a path, a symbol or a tag',
    args: '<target>',
    options: { limit },
    examples: ['related src/auth.ts', 'related getUserById', 'related 7k3m9x2a'],
    async run({ args, options, terminal, call }) {
      const found = await call('related', { target: args[0]!, limit: options.limit });
      terminal.show(
        found,
        (paint) =>
          found.results.map((result) => formatRelated(result, paint)).join('\n\n') || 'Nothing is linked to that.',
      );
    },
  }),
};
