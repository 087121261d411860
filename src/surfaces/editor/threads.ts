// Conversations with the editor's chat participant.
import { randomUUID } from 'node:crypto';
import { turnsOf } from '../../core/chats/threads.js';
import type { SpokenTurn } from '../../core/summaries/summarize.js';
import { captureConversation } from '../../operations/chats/stop.js';
import type { Workspace } from '../../operations/workspace/workspace.js';

const LAST_THREAD = 'lastEditorThread';

export interface Thread {
  session: string;
  time: string;
  turns: SpokenTurn[];
}

/** Keeps a question and its answer under the same settings as any captured chat. */
export async function saveExchange(
  workspace: Workspace,
  { session, question, answer }: { session: string; question: string; answer: string },
): Promise<void> {
  const messages = [
    { id: randomUUID(), role: 'user' as const, text: question },
    { id: randomUUID(), role: 'assistant' as const, text: answer },
  ];
  const read = (offset: number) => ({ messages, offset: offset + messages.length });
  const { turns } = await captureConversation(workspace, { client: 'vscode', session, read });
  if (turns > 0) (await workspace.storeFor('repo')).setState(LAST_THREAD, session);
}

export async function lastThread(workspace: Workspace): Promise<Thread | null> {
  const store = await workspace.existingStore('repo');
  const session = store?.state<string>(LAST_THREAD);
  const turns = store && session && workspace.settings.enabled ? turnsOf(store, session) : [];
  if (!session || turns.length === 0) return null;
  return { session, time: turns.at(-1)!.time, turns: turns.map(({ speaker, text }) => ({ speaker, text })) };
}
