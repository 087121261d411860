import type { Injection, PromptEvent } from '../../core/chats/chat.js';
import { isSmallTalk } from '../../core/chats/small-talk.js';
import type { Workspace } from '../workspace/workspace.js';
import { alreadyGiven, inject, MAX_HOOK_TOKENS, SILENCE } from './inject.js';

/** At each prompt: what passes the gate and has not been given in this conversation yet. Usually nothing. */
export async function recallForPrompt(workspace: Workspace, { prompt, ...chat }: PromptEvent): Promise<Injection> {
  const { enabled, eagerness, tokenBudget } = workspace.settings;
  if (!enabled || eagerness === 'off') return SILENCE;
  const moment = { ...chat, event: 'prompt' } as const;
  // Small talk is spared loading the search.
  if (isSmallTalk(prompt)) return inject(workspace, moment, { text: '', results: [] });
  const { relevantTo } = await import('./relevant.js');
  const relevant = await relevantTo(workspace.as({ session: chat.session }), {
    query: prompt,
    budget: Math.min(tokenBudget, MAX_HOOK_TOKENS),
    held: await alreadyGiven(workspace, chat.session),
  });
  return inject(workspace, moment, relevant);
}
