import { type HookEvent, type HookInput, PROTOCOLS } from '../../adapters/agents/hook-protocol.js';
import { noteCompaction, takeCompaction } from '../../adapters/agents/session-notes.js';
import type { Injection } from '../../core/chats/chat.js';
import type { Workspace } from '../../operations/workspace/workspace.js';

export type Chat = HookInput & { session: string };
type Handler = (workspace: Workspace, chat: Chat) => Promise<Injection | void>;

const start = async (workspace: Workspace, { client, session, source }: Chat): Promise<Injection> =>
  (await import('../../operations/chats/start.js')).startConversation(workspace, { client, session, source });

const prompt: Handler = async (workspace, chat) => {
  const { client, session } = chat;
  const compacted = PROTOCOLS[client].events.compact && takeCompaction(workspace.folders, session);
  const restarted = compacted ? await start(workspace, { ...chat, source: 'compact' }) : undefined;
  const { recallForPrompt } = await import('../../operations/chats/prompt.js');
  const recalled = await recallForPrompt(workspace, { client, session, prompt: chat.prompt });
  return { ...recalled, text: [restarted?.text, recalled.text].filter(Boolean).join('\n') };
};

const tool: Handler = async (workspace, { client, session, subagent, files }) =>
  (await import('../../operations/chats/file.js')).recallForFiles(workspace, {
    client,
    session: subagent ? `${session}/${subagent}` : session,
    files,
  });

async function capture(workspace: Workspace, { client, session, transcript }: Chat, ended: boolean): Promise<void> {
  if (!transcript) return;
  const { readFinishedTurn, readTranscript } = await import('../../adapters/agents/transcripts/read.js');
  const { captureConversation } = await import('../../operations/chats/stop.js');
  const read = client === 'copilot' ? readFinishedTurn : readTranscript;
  await captureConversation(workspace, { client, session, ended, read: (offset) => read(client, transcript, offset) });
}

export const CAPTURES: readonly HookEvent[] = ['stop', 'end', 'compact'];

export const HANDLERS: Record<HookEvent, Handler> = {
  start,
  prompt,
  tool,
  stop: (workspace, chat) => capture(workspace, chat, false),
  end: (workspace, chat) => capture(workspace, chat, true),
  compact(workspace, chat) {
    noteCompaction(workspace.folders, chat.session);
    return capture(workspace, chat, true);
  },
};

/** Chores that the agent's reply need not wait for. */
export async function afterReply(workspace: Workspace, event: HookEvent): Promise<void> {
  if (event === 'start') await (await import('../../operations/setup/at-start.js')).tidyAtStart(workspace);
  if (event === 'stop')
    await (await import('../../operations/setup/instruction-record.js')).keepInstructionsCurrent(workspace);
}
