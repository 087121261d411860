import type { Conversation, Injection } from '../../core/chats/chat.js';
import { heldBy, type InjectionRecord, recordInjection } from '../../core/chats/injections.js';
import { countMemories, estimateTokens, preview } from '../../core/render/text.js';
import type { Result } from '../results.js';
import type { Workspace } from '../workspace/workspace.js';

export const SILENCE: Injection = { text: '' };

/** Claude Code and Codex cut a hook's text at 10,000 characters. This many tokens stay under 9,000 bytes. */
export const MAX_HOOK_TOKENS = 2500;

export interface Offer {
  text: string;
  results: Pick<Result, 'id' | 'title' | 'text'>[];
  /** The ids that are not to be given again. By default those of the results. */
  held?: string[];
}

function noticeOf([first, ...others]: Offer['results']): string | undefined {
  if (!first) return undefined;
  const words = first.title ?? first.text.replace(/^Chat \(.*\):\n\w+: /, '');
  const shown = preview(words.slice(0, 300).replace(/\p{Cc}/gu, ' '), 70);
  return `Tacit recalled ${countMemories(others.length + 1)}: "${shown}"${others.length > 0 ? ' and more' : ''}`;
}

/** Records what a model is about to be given. Of two hooks that race to give it the same memory, one stays silent. */
export async function inject(
  workspace: Workspace,
  { client, session, event }: Conversation & Pick<InjectionRecord, 'event'>,
  { text, results, held }: Offer,
): Promise<Injection> {
  const stores = await workspace.stores();
  const [store] = stores;
  const shown = results.map(({ id }) => id);
  const isFirst = (): boolean => {
    const before = heldBy(stores, session);
    if (event !== 'start' && shown.length > 0 && shown.every((id) => before.has(id))) return false;
    recordInjection(store!, { client, session, event, shown, tokens: estimateTokens(text) }, held ?? shown);
    return true;
  };
  return !store || store.write(isFirst) ? { text, notice: noticeOf(results) } : SILENCE;
}
