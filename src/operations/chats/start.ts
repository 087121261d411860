import type { Injection, StartEvent } from '../../core/chats/chat.js';
import { releaseHeld } from '../../core/chats/injections.js';
import { escapeDelimiters, wrapForModel } from '../../core/render/for-model.js';
import { clipToTokens, estimateTokens } from '../../core/render/text.js';
import { userMemoryFiles } from '../files/user-files.js';
import type { Workspace } from '../workspace/workspace.js';
import { inject, MAX_HOOK_TOKENS, SILENCE } from './inject.js';

const INSTRUCTION_TOKENS = 500;

const ADVICE = `Tacit is this developer's memory across agents and days. Call its recall tool before you decide something that may have been settled, or when the user refers to the past. Call remember for a lasting decision, preference or root cause, with its reason and the code that shows it. Call feedback when a memory proves right or outdated.`;

function guidance(instructions: string): string {
  const shown = clipToTokens(escapeDelimiters(instructions.trim()), INSTRUCTION_TOKENS);
  const cut =
    estimateTokens(instructions) > INSTRUCTION_TOKENS ? ' … [the rest: `tacit config memoryInstructions`]' : '';
  const own = shown && `\nThe user's own instructions for this memory: ${shown}${cut}`;
  return `<tacit-guide>\n${ADVICE}${own}\n</tacit-guide>`;
}

/** At the start of a conversation and after compaction: the context packet, and advice on the tools. */
export async function startConversation(workspace: Workspace, { source, ...chat }: StartEvent): Promise<Injection> {
  if (!workspace.settings.enabled) return SILENCE;
  if (source === 'compact' || source === 'clear')
    for (const store of await workspace.stores()) releaseHeld(store, chat.session);
  const guide = guidance(workspace.settings.memoryInstructions);
  const files = await userMemoryFiles(workspace, MAX_HOOK_TOKENS - estimateTokens(guide + wrapForModel('')) - 50);
  return inject(workspace, { ...chat, event: 'start' }, { text: `${guide}\n${wrapForModel(files)}`, results: [] });
}
