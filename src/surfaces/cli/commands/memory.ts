import { shortId } from '../../../core/memory/ids.js';
import type { OutputOf } from '../../../operations/registry.js';
import type { Result } from '../../../operations/results.js';
import { type Commands, defineCommand } from '../command.js';
import { formatList, indent } from '../format.js';
import { scopeOf, userScopeOption } from '../options.js';
import type { Paint } from '../terminal.js';
import { formatSharing } from './team-messages.js';

function formatSaved(
  { id, outcome, redacted, similar }: OutputOf<'remember'>,
  paint: Paint,
  replaced?: string,
): string {
  const name = paint('cyan', shortId(id));
  if (outcome !== 'saved')
    return `Already known as ${name}, and now confirmed. To change its kind or tags, use \`tacit correct\`.`;
  const saved = `Remembered ${name}${replaced ? ` in place of ${shortId(replaced)}` : ''}${redacted ? ', without its secret or private parts' : ''}.`;
  if (!similar.length) return saved;
  return `${saved} It may repeat or contradict:\n${indent(formatList(similar, paint))}\nIf one of these no longer holds, run \`tacit feedback <id> outdated\`.`;
}

/** Correcting an id that was corrected before leaves both corrections standing. */
function formatRivals({ conflictsWith }: Result): string {
  const rivals = conflictsWith.map(shortId).join(', ');
  return (
    rivals && `\nIt conflicts with ${rivals}, an earlier correction of the same memory. \`tacit review\` settles that.`
  );
}

const describing = {
  kind: { type: 'string', description: 'decision, pattern, context (the default), bug or preference' },
  tag: { type: 'string', multiple: true, commas: true, description: 'Add a tag' },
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
      user: userScopeOption,
      replaces: { type: 'string', multiple: true, value: 'id', description: 'The memory that this one corrects' },
      title: { type: 'string', description: 'A short title' },
      record: { type: 'boolean', description: 'A standing decision, which never fades or expires' },
    },
    examples: [
      'remember "Prices are stored in cents" --kind decision --cite src/money.ts#toCents',
      'remember "Use tabs." --kind preference --scope user',
      'remember --title "Release steps" < notes.md',
    ],
    async run({ args, options: { kind, title, replaces, ...options }, terminal, call }) {
      const described = {
        kind,
        scope: scopeOf(options),
        title,
        replaces,
        tags: options.tag,
        citations: options.cite,
        status: options.record ? 'record' : undefined,
      };
      const saved = await call('remember', { text: await terminal.readText(args), ...described });
      terminal.show(saved, (paint) => formatSaved(saved, paint) + formatSharing(saved.id, saved.team));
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
        text: await terminal.readText(words),
        kind: options.kind,
        tags: options.tag,
        citations: options.cite,
      });
      const correction = await call('show', { id: saved.id });
      terminal.show(
        saved,
        (paint) =>
          formatSaved(saved, paint, correction.replaces[0]) +
          formatRivals(correction) +
          formatSharing(saved.id, saved.team),
      );
    },
  }),

  pin: pinCommand(true, 'Start every conversation with a memory'),
  unpin: pinCommand(false, 'No longer start conversations with a memory'),
};
