// The requests to the participant that save something.
import { distil } from '../../../src/core/chats/distil.js';
import { TacitError } from '../../../src/core/errors.js';
import type { Author } from '../../../src/core/memory/memory.js';
import { summarize } from '../../../src/core/summaries/summarize.js';
import { isEmpty } from '../../../src/core/summaries/summary.js';
import type { InputOf } from '../../../src/operations/registry.js';
import { outcomeOf } from '../commands/capture.js';
import { markdownText } from '../escape.js';
import { commandFor } from '../run.js';
import type { Tacit } from '../tacit.js';
import { asSummarizer } from './editor-model.js';
import { isQuestion } from './intent.js';
import type { Exchange } from './thread.js';

const ONLY_OWN_MESSAGES = 'Tacit sees only the messages that were addressed to it in this chat.';

async function save(
  { engine }: Tacit,
  { stream, thread }: Exchange,
  input: InputOf<'remember'>,
  author: Author,
): Promise<void> {
  const { folder, session } = thread;
  const { project } = await engine.call(folder, 'pulse', {});
  const scope = project ? input.scope : 'user';
  const saved = await engine.call(folder, 'remember', { ...input, scope }, { author, session });
  const { text } = await engine.call(folder, 'show', { id: saved.id }, { session });
  const quoted = markdownText(text)
    .replace(/^[ \t]*/gm, '> ')
    .replaceAll('\n', '  \n');
  stream.markdown(
    `${markdownText(outcomeOf(saved))}${scope === 'user' ? ' It applies to all your projects.' : ''}\n\n${quoted}`,
  );
  stream.button(commandFor('openMemory', 'Open', { folder, id: saved.id }));
}

export function remember(tacit: Tacit, exchange: Exchange, text: string, author: Author = 'user'): Promise<void> {
  const [found] = author === 'user' ? distil({ role: 'user', text: `Remember that ${text}` }) : [];
  const kind = found?.kind === 'file' ? undefined : found?.kind;
  return save(tacit, exchange, { text, kind, scope: found?.scope }, author);
}

export function rememberPrevious(tacit: Tacit, exchange: Exchange): Promise<void> {
  const [said, reply] = exchange.thread.turns.slice(-2);
  if (!said || !reply) throw new TacitError('not_found', 'There is no previous message.', { hint: ONLY_OWN_MESSAGES });
  return isQuestion(said.text) ? remember(tacit, exchange, reply.text, 'agent') : remember(tacit, exchange, said.text);
}

export async function saveSummary(tacit: Tacit, exchange: Exchange): Promise<void> {
  const { request, stream, token, thread } = exchange;
  if (thread.turns.length === 0)
    throw new TacitError('not_found', 'There is nothing to summarize yet.', { hint: ONLY_OWN_MESSAGES });
  stream.progress('Summarizing…');
  const { memoryInstructions } = (await tacit.engine.call(thread.folder, 'pulse', {})).settings;
  const model = asSummarizer(request.model, token);
  const wishes = { memoryInstructions, signal: new AbortController().signal };
  let { summary, covered } = await summarize(model, { ...wishes, turns: thread.turns });
  while (covered < thread.turns.length) {
    const next = await summarize(model, {
      ...wishes,
      turns: thread.turns.slice(covered),
      previous: JSON.stringify(summary),
    });
    [summary, covered] = [next.summary, covered + next.covered];
  }
  if (isEmpty(summary)) return stream.markdown('Nothing in this conversation seems worth remembering.');
  const { status, entities, relations, ...fields } = summary;
  await save(tacit, exchange, { summary: fields }, 'agent');
}
