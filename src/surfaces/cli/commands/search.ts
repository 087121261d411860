import { countMemories } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { formatResult, indent } from '../format.js';
import { filterOptions, filtersOf } from '../options.js';
import type { Paint } from '../terminal.js';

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
    async run({ args, options, terminal, call }) {
      const { limit, explain } = options;
      const found = await call('recall', { query: args.join(' '), limit, explain, ...filtersOf(options) });
      terminal.show(
        found,
        (paint) =>
          found.results.map((result) => formatRecalled(result, paint)).join('\n\n') || 'Nothing is known about that.',
      );
      for (const notice of found.notices) terminal.note(notice);
    },
  }),

  index: defineCommand({
    summary: 'Fetch the embedding model if needed, and bring every index up to date',
    examples: ['index'],
    async run({ terminal, call }) {
      const done = await call('index', {});
      const vectors = done.embedder
        ? `Embedded ${countMemories(done.embedded)} with ${done.embedder}.`
        : 'Vectors are turned off.';
      terminal.show(done, () => `${vectors} Every index is current.`);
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
