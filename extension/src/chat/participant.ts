import * as vscode from 'vscode';
import { explain, TacitError } from '../../../src/core/errors.js';
import { age, preview } from '../../../src/core/render/text.js';
import { markdownText } from '../escape.js';
import { allFolders, chooseFolder, likelyFolder } from '../folders.js';
import { keptOnThisMachine } from '../machine-state.js';
import { inform } from '../prompts.js';
import { commandFor } from '../run.js';
import type { Tacit } from '../tacit.js';
import { answer } from './answer.js';
import { intentOf } from './intent.js';
import { type Exchange, type Memo, threadOf } from './thread.js';

const RECAPPED_TURNS = 4;

const HELP = 'Ask about this project, or write "remember …", "remember this" or "summarize this conversation".';

async function resume({ engine }: Tacit, { stream, thread }: Exchange): Promise<Partial<Memo>> {
  const last = await engine.call(thread.folder, 'lastThread', {});
  if (!last) throw new TacitError('not_found', 'There is no earlier conversation with Tacit here.');
  const recap = last.turns
    .slice(-RECAPPED_TURNS)
    .map(({ speaker, text }) => `> **${speaker === 'user' ? 'You' : 'Tacit'}:** ${markdownText(preview(text, 300))}`);
  stream.markdown([`Continuing our conversation, last active ${age(last.time)}.`, ...recap].join('\n\n'));
  return last.session === thread.session ? {} : { session: last.session, turns: last.turns };
}

async function respond(tacit: Tacit, exchange: Exchange): Promise<Partial<Memo> | void> {
  const { request, stream, thread } = exchange;
  const intent = intentOf(request.prompt, request.command);
  if (intent.type === 'resume') return resume(tacit, exchange);
  if (intent.type === 'ask') {
    if (!request.prompt.trim()) return stream.markdown(HELP);
    const turns = await answer(tacit, exchange);
    if (!tacit.connection.agreed && thread.turns.length === 0)
      stream.button(commandFor('setup', 'Set Up Tacit to Keep Chats'));
    return { turns };
  }
  const { remember, rememberPrevious, saveSummary } = await import('./save.js');
  if (intent.type === 'remember') return remember(tacit, exchange, intent.text);
  return (intent.type === 'summarize' ? saveSummary : rememberPrevious)(tacit, exchange);
}

export function registerParticipant(tacit: Tacit): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant('tacit.chat', async (request, context, stream, token) => {
    const earlier = threadOf(context);
    const folder = allFolders().find((open) => open === earlier.folder) ?? (await chooseFolder());
    const thread = { ...earlier, folder };
    try {
      const added = await respond(tacit, { request, stream, token, thread });
      return { metadata: { ...thread, turns: [], ...added } satisfies Memo };
    } catch (error) {
      if (error instanceof TacitError) return { errorDetails: { message: markdownText(explain(error)) } };
      throw error;
    } finally {
      void tacit.monitor.refresh();
    }
  });
  participant.iconPath = vscode.Uri.joinPath(tacit.context.extensionUri, 'media', 'icon.png');
  return participant;
}

/** Once for each state of the last conversation, so that reopening a window does not nag. */
export async function offerToResume({ context, engine, monitor }: Tacit): Promise<void> {
  const folder = likelyFolder();
  const last = monitor.stateOf(folder).pulse && (await engine.call(folder, 'lastThread', {}));
  const offered = keptOnThisMachine<string>(context.workspaceState, 'offeredToResume');
  if (!last || offered.get() === last.time) return;
  await offered.set(last.time);
  inform(`Resume your conversation with @tacit, “${preview(last.turns[0]!.text, 60)}”?`, {
    async Resume() {
      await vscode.commands.executeCommand('workbench.action.chat.newChat');
      await vscode.commands.executeCommand('workbench.action.chat.open', { query: '@tacit /resume' });
    },
  });
}
