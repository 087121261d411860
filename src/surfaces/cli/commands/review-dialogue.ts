import { shortId } from '../../../core/memory/ids.js';
import type { OutputOf } from '../../../operations/registry.js';
import type { Result } from '../../../operations/results.js';
import type { Invocation } from '../command.js';
import { formatResult, indent } from '../format.js';
import type { Terminal } from '../terminal.js';
import { formatSharing } from './team-messages.js';

type Context = Pick<Invocation, 'terminal' | 'call'>;
type Proposal = OutputOf<'proposals'>['proposals'][number];
type Decision = { action: 'confirm' | 'retire' | 'skip' | 'stop' } | { action: 'correct'; text: string };

const ANSWERS: [RegExp, Decision['action']][] = [
  [/^c(?:onfirm)?$/i, 'confirm'],
  [/^(?:e|edit|correct)$/i, 'correct'],
  [/^r(?:etire)?$/i, 'retire'],
  [/^s(?:kip)?$/i, 'skip'],
  // An empty answer is also what Ctrl+C and Ctrl+D give.
  [/^(?:q|quit|)$/i, 'stop'],
];

async function decide(terminal: Terminal): Promise<Decision> {
  for (;;) {
    const answer = await terminal.ask('[c]onfirm, [e]dit, [r]etire, [s]kip, or Enter to stop:');
    const action = ANSWERS.find(([pattern]) => pattern.test(answer))?.[1];
    if (action && action !== 'correct') return { action };
    const text = action && (await terminal.ask('What holds now?'));
    if (text) return { action: 'correct', text };
  }
}

async function reviewMemory(id: string, place: string, { terminal, call }: Context): Promise<Decision> {
  // An earlier answer may have settled this one too.
  const result = await call('show', { id });
  if (result.concerns.length === 0) return { action: 'skip' };
  const others = [...result.conflictsWith, ...(result.possiblyReplacedBy ? [result.possiblyReplacedBy] : [])];
  const compared = await Promise.all(others.map((other) => call('show', { id: other })));
  terminal.show(result, (paint) =>
    [
      `\n${paint('bold', place)}`,
      formatResult(result, paint, { full: true }),
      ...compared.map((other) => indent(`Compare ${formatResult(other, paint)}`)),
      ...(result.conflictsWith.length ? ['To settle a conflict, retire the one that does not hold.'] : []),
    ].join('\n'),
  );
  const decision = await decide(terminal);
  if (decision.action === 'confirm') await call('feedback', { id, verdict: 'confirm' });
  if (decision.action === 'retire') await call('retire', { id });
  if (decision.action === 'correct') {
    const { correction, team } = await call('feedback', { id, verdict: 'outdated', correction: decision.text });
    terminal.note(`Replaced with ${shortId(correction!.id)}.${formatSharing(correction!.id, team)}`);
  }
  return decision;
}

async function reviewProposal(
  { id, kind, text }: Proposal,
  place: string,
  { terminal, call }: Context,
): Promise<Decision> {
  terminal.show(
    text,
    (paint) => `\n${paint('bold', place)}\n${paint('dim', `${kind} · from a chat, not saved yet`)}\n${indent(text)}`,
  );
  const decision = await decide(terminal);
  if (decision.action === 'skip' || decision.action === 'stop') return decision;
  await call('settleProposal', {
    id,
    accept: decision.action !== 'retire',
    text: 'text' in decision ? decision.text : undefined,
  });
  return decision;
}

export async function walkThrough(
  queue: readonly Result[],
  proposals: readonly Proposal[],
  context: Context,
): Promise<void> {
  const steps = [
    ...queue.map(
      ({ id }) =>
        (place: string) =>
          reviewMemory(id, place, context),
    ),
    ...proposals.map((proposal) => (place: string) => reviewProposal(proposal, place, context)),
  ];
  let settled = 0;
  for (const [index, step] of steps.entries()) {
    const { action } = await step(`${index + 1} of ${steps.length}`);
    if (action === 'stop') break;
    if (action !== 'skip') settled++;
  }
  context.terminal.note(`Settled ${settled} of ${steps.length}.`);
}
