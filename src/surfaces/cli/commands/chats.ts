import { shortId } from '../../../core/memory/ids.js';
import { age, plural } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { formatList, indent, table } from '../format.js';
import type { Paint } from '../terminal.js';

function formatInjection(injection: OutputOf<'injections'>['injections'][number], paint: Paint): string {
  const { time, client, session, event, tokens, results } = injection;
  const heading = `${age(time)}, ${client}, at ${event}, about ${plural(tokens, 'token')} ${paint('dim', session)}`;
  return `${heading}\n${indent(formatList(results, paint) || 'Forgotten since.')}`;
}

export const commands: Commands = {
  recalled: defineCommand({
    summary: 'Show what hooks gave to agents, newest first',
    options: {
      limit: { type: 'number', short: 'n', description: 'How many times, 10 by default' },
      session: { type: 'string', value: 'id', description: 'Only for this conversation' },
    },
    examples: ['recalled -n 1'],
    async run({ options: { limit, session }, terminal, call }) {
      const result = await call('injections', { limit, session });
      terminal.show(
        result,
        (paint) => result.injections.map((each) => formatInjection(each, paint)).join('\n\n') || 'Nothing yet.',
      );
    },
  }),

  proposals: defineCommand({
    summary: 'List what was distilled from chats and waits for your confirmation',
    details: '`tacit review` walks through these too.',
    examples: ['proposals'],
    async run({ terminal, call }) {
      const result = await call('proposals', {});
      terminal.show(result, (paint) => {
        const rows = result.proposals.map(({ id, kind, scope, text }) => [
          paint('cyan', shortId(id)),
          kind,
          scope,
          text,
        ]);
        return table(rows) || 'Nothing is waiting.';
      });
    },
  }),

  'proposals accept': defineCommand({
    summary: 'Save a waiting memory',
    args: '<id>',
    options: { scope: { type: 'string', description: 'repo or user, instead of the one proposed' } },
    confirms: true,
    examples: ['proposals accept 7k2m9x4q'],
    async run({ args: [id = ''], options: { scope }, terminal, call }) {
      const proposal = (await call('proposals', {})).proposals.find((each) => each.id.startsWith(id));
      if (proposal) await terminal.confirm(`Save "${proposal.text}" in the ${scope ?? proposal.scope} scope?`);
      const result = await call('settleProposal', { id, accept: true, scope });
      terminal.show(result, () => `Remembered ${shortId(result.id ?? '')}.`);
    },
  }),

  'proposals drop': defineCommand({
    summary: 'Drop a waiting memory',
    args: '<id>',
    examples: ['proposals drop 7k2m9x4q'],
    async run({ args: [id = ''], terminal, call }) {
      terminal.show(await call('settleProposal', { id, accept: false }), () => 'Dropped.');
    },
  }),
};
