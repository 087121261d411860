import { plural, preview } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { formatResults, indent } from '../format.js';
import type { Paint } from '../terminal.js';

function formatCapture({ captured, removed }: OutputOf<'capture'>): string {
  const added = captured ? `Captured ${plural(captured, 'commit')}.` : 'No new commits.';
  return removed ? `${added} Dropped ${plural(removed, 'commit')} that the history no longer has.` : added;
}

function formatWhy(why: OutputOf<'why'>, paint: Paint): string {
  const commits = why.commits.map(({ sha, time, author, text, memory }) => {
    const [subject = '', ...body] = text.split('\n');
    const heading = [
      paint('cyan', sha.slice(0, 8)),
      paint('dim', `${time.slice(0, 10)} · ${author}`),
      paint('yellow', memory?.labels.join('; ') ?? ''),
    ];
    return [heading.filter(Boolean).join('  '), indent(preview(subject, 120)), indent(preview(body.join(' '), 300))]
      .filter(Boolean)
      .join('\n');
  });
  if (why.moreCommits) commits.push(`And ${plural(why.moreCommits, 'earlier commit')}. Raise --limit to see more.`);
  const sections = Object.entries({
    Decisions: formatResults(why.decisions, paint),
    Commits: commits.join('\n\n'),
    Conversations: formatResults(why.conversations, paint),
  }).flatMap(([heading, body]) => (body ? [`${paint('bold', heading)}\n${indent(body)}`] : []));
  if (!sections.length) return `Nothing is known about that. It has not been committed yet.`;
  return [...(why.formerPaths.length ? [`${why.path} was once ${why.formerPaths.join(', ')}.`] : []), ...sections].join(
    '\n\n',
  );
}

export const commands: Commands = {
  context: defineCommand({
    summary: 'Print what a conversation should know at its start',
    args: '[query...]',
    options: { budget: { type: 'number', value: 'tokens', description: 'The most tokens, 500 by default' } },
    examples: ['context', 'context webhook retries --budget 1000'],
    async run({ args, options: { budget }, terminal, call }) {
      const result = await call('context', { query: args.join(' ') || undefined, budget, packet: true });
      terminal.show(result, () => result.text);
    },
  }),

  capture: defineCommand({
    summary: 'Take in the git history, and from then on keep up with it',
    args: '[range]',
    options: {
      last: { type: 'boolean', description: 'Only the newest commit' },
      pruned: { type: 'boolean', description: 'Take pruned commits in again' },
    },
    examples: ['capture', 'capture --last', 'capture v1.0..main'],
    async run({ args: [range], options: { last, pruned }, terminal, call }) {
      const result = await call('capture', { range, last, pruned });
      terminal.show(result, () => formatCapture(result));
      for (const notice of result.notices) terminal.note(notice);
    },
  }),

  why: defineCommand({
    summary: 'Show the commits, decisions and conversations behind some code',
    args: '<place>',
    details: 'A place is a file or folder, path:10-24 or path#symbol.',
    options: { limit: { type: 'number', short: 'n', description: 'How many of each, 10 by default and up to 100' } },
    examples: ['why src/billing.ts', 'why src/billing.ts:40-60', 'why src/billing.ts#charge'],
    async run({ args, options: { limit }, terminal, call }) {
      const result = await call('why', { target: args[0]!, limit });
      terminal.show(result, (paint) => formatWhy(result, paint));
    },
  }),

  'git-hook': defineCommand({
    summary: 'Do the work of a git hook',
    args: '<hook> [message-file]',
    hidden: true,
    examples: ['git-hook post-commit'],
    async run({ args: [hook, messageFile], call }) {
      await call('gitHook', { hook: hook!, messageFile });
    },
  }),
};
