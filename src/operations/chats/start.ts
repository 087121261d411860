import type { Injection, StartEvent } from '../../core/chats/chat.js';
import { escapeDelimiters, wrapForModel } from '../../core/render/for-model.js';
import { clipToTokens, estimateTokens } from '../../core/render/text.js';
import { userMemoryFiles } from '../files/user-files.js';
import { buildPacket } from '../packet/packet.js';
import type { Workspace } from '../workspace/workspace.js';
import { inject, MAX_HOOK_TOKENS, SILENCE } from './inject.js';

const INSTRUCTION_TOKENS = 500;
const LEAST_FILE_TOKENS = 200;

const ADVICE = `Tacit is this developer's memory across agents and days. Call its recall tool before you decide something that may have been settled, or when the user refers to the past. Call remember for a lasting decision, preference or root cause, with its reason and the code that shows it. Call feedback when a memory proves right or outdated.`;

function guidance(instructions: string): string {
  const shown = clipToTokens(escapeDelimiters(instructions.trim()), INSTRUCTION_TOKENS);
  const cut =
    estimateTokens(instructions) > INSTRUCTION_TOKENS ? ' … [the rest: `tacit config get memoryInstructions`]' : '';
  const own = shown && `\nThe user's own instructions for this memory: ${shown}${cut}`;
  return `<tacit-guide>\n${ADVICE}${own}\n</tacit-guide>`;
}

/** At the start of a conversation and after compaction: the context packet, and advice on the tools. */
export async function startConversation(workspace: Workspace, { source, ...chat }: StartEvent): Promise<Injection> {
  if (!workspace.settings.enabled) return SILENCE;
  const guide = guidance(workspace.settings.memoryInstructions);
  const room = MAX_HOOK_TOKENS - estimateTokens(guide);
  const { body, results } = await buildPacket(workspace.as({ session: chat.session }), {
    budget: Math.min(workspace.settings.packetBudget, room - LEAST_FILE_TOKENS),
  });
  const files = await userMemoryFiles(workspace, room - estimateTokens(wrapForModel(body)));
  const text = `${guide}\n${wrapForModel([body, files].filter(Boolean).join('\n'))}`;
  // A memory of which the packet gives only a line may still be given in full, and so may a conversation.
  const whole = results.filter(({ kind, text }) => kind !== 'turn' && body.includes(text.replace(/\s+/g, ' ')));
  const afresh = source === 'compact' || source === 'clear';
  return inject(workspace, { ...chat, event: 'start', afresh }, { text, results, held: whole.map(({ id }) => id) });
}
