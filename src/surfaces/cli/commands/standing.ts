import { shortId } from '../../../core/memory/ids.js';
import { age, countMemories, plural } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { formatResult, formatResults, indent } from '../format.js';
import type { Paint } from '../terminal.js';
import { formatSharing } from './team-messages.js';

function formatVerified({ results, attention }: OutputOf<'verify'>, paint: Paint): string {
  const current = results.filter(({ status, unmerged }) => status !== 'superseded' && unmerged === undefined);
  const citations = current.flatMap((result) => result.citations);
  const valid = citations.filter(({ state }) => state === 'valid').length;
  const checked =
    citations.length > 0 ? `${valid} of ${plural(citations.length, 'citation')} valid.` : 'No memory cites code here.';
  if (attention.length === 0) return `${checked} Nothing needs attention.`;
  return `${formatResults(attention, paint)}\n\n${checked} ${countMemories(attention.length)} to look at: run \`tacit review\`.`;
}

const DONE: Record<string, string> = {
  confirm: 'confirmed',
  outdated: 'reported outdated',
  retire: 'retired',
  pin: 'pinned',
  unpin: 'unpinned',
};

function formatHistory({ results }: OutputOf<'history'>, paint: Paint): string {
  const entries = results.map((result) => {
    const events = result.events.map(({ type, author, time }) => `${DONE[type] ?? type} by ${author}, ${age(time)}`);
    return [formatResult(result, paint), ...events.map((event) => indent(paint('dim', event)))].join('\n');
  });
  return entries.join('\n\n');
}

export const commands: Commands = {
  verify: defineCommand({
    summary: 'Check cited code, and list the memories that need attention',
    options: { check: { type: 'boolean', description: 'Exit with 1 if any does' } },
    examples: ['verify', 'verify --check'],
    async run({ options, terminal, call }) {
      const verified = await call('verify', {});
      terminal.show(verified, (paint) => formatVerified(verified, paint));
      return options.check && verified.attention.length > 0 ? 1 : 0;
    },
  }),

  review: defineCommand({
    summary: 'Walk through doubtful memories: confirm, correct or retire each',
    details: 'Without a terminal, it only lists them.',
    options: { expired: { type: 'boolean', description: 'Include facts that have merely expired' } },
    examples: ['review'],
    async run(invocation) {
      const { options, terminal, call } = invocation;
      const queue = await call('review', { expired: options.expired, limit: 10_000 });
      const { proposals } = await call('proposals', {});
      if (queue.total + proposals.length > 0 && terminal.canAsk && !terminal.flags.json) {
        return (await import('./review-dialogue.js')).walkThrough(queue.results, proposals, invocation);
      }
      const waiting =
        proposals.length > 0
          ? `${countMemories(proposals.length)} from chats to confirm: see \`tacit proposals\`.`
          : '';
      terminal.show(
        queue,
        (paint) =>
          [formatResults(queue.results, paint), waiting].filter(Boolean).join('\n\n') || 'Nothing needs review.',
      );
    },
  }),

  feedback: defineCommand({
    summary: 'Confirm a memory, or report it as outdated',
    args: '<id> <verdict> [correction...]',
    details: 'The verdict is `confirm`, which also anchors its citations to the code as it is now, or `outdated`.',
    options: { cite: { type: 'string', multiple: true, value: 'place', description: 'Cite this code from now on' } },
    examples: ['feedback 7k2m9x4q confirm', 'feedback 7k2m9x4q outdated "The port is 8080"'],
    async run({ args: [id, verdict, ...words], options, terminal, call }) {
      const given = await call('feedback', {
        id: id!,
        verdict: verdict!,
        correction: words.join(' '),
        citations: options.cite,
      });
      const { result, correction } = given;
      const done = correction
        ? `Replaced ${shortId(result.id)} with:`
        : verdict === 'confirm'
          ? 'Confirmed:'
          : 'Reported:';
      const shown = correction ?? result;
      terminal.show(given, (paint) => `${done}\n${formatResult(shown, paint)}${formatSharing(shown.id, given.team)}`);
    },
  }),

  retire: defineCommand({
    summary: 'Take a memory out of use without erasing it',
    args: '<id>',
    confirms: true,
    examples: ['retire 7k2m9x4q'],
    async run({ args, terminal, call }) {
      if (!terminal.hasPerson) await terminal.confirm(`Retire ${args[0]}?`);
      const result = await call('retire', { id: args[0]! });
      const id = shortId(result.id);
      terminal.show(result, () => `Retired ${id}. \`tacit feedback ${id} confirm\` brings it back.`);
    },
  }),

  history: defineCommand({
    summary: 'Show the corrections and votes that led to a memory and followed it',
    args: '<id>',
    examples: ['history 7k2m9x4q'],
    async run({ args, terminal, call }) {
      const chain = await call('history', { id: args[0]! });
      terminal.show(chain, (paint) => formatHistory(chain, paint));
    },
  }),

  promote: defineCommand({
    summary: 'Move a verified memory into AGENTS.md or another project document',
    args: '<id>',
    options: { to: { type: 'string', value: 'file', description: 'The document, AGENTS.md by default' } },
    confirms: true,
    examples: ['promote 7k2m9x4q', 'promote 7k2m9x4q --to docs/conventions.md'],
    async run({ args, options: { to }, terminal, call }) {
      const { id, path, entry } = await call('promote', { id: args[0]!, to, dryRun: true });
      await terminal.confirm(`${entry}\n\nAdd this to ${path}, where all who read the repository will see it?`);
      const promoted = await call('promote', { id, to });
      terminal.show(
        promoted,
        () => `Added it to ${path} and retired ${shortId(id)}. Review and commit the change as usual.`,
      );
    },
  }),
};
