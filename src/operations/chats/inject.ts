import { errorFields } from '../../adapters/log.js';
import type { Conversation, Injection } from '../../core/chats/chat.js';
import { heldBy, type InjectionRecord, recordInjection, releaseHeld } from '../../core/chats/injections.js';
import { countMemories, estimateTokens, preview } from '../../core/render/text.js';
import type { Store } from '../../core/store/store.js';
import { writeIfFree } from '../../core/store/write-if-free.js';
import type { Result } from '../results.js';
import type { Workspace } from '../workspace/workspace.js';

export const SILENCE: Injection = { text: '' };

/** Claude Code and Codex cut a hook's text at 10,000 characters. This many tokens stay under 9,000 bytes. */
export const MAX_HOOK_TOKENS = 2500;

interface Moment extends Conversation, Pick<InjectionRecord, 'event'> {
  /** The model has lost what it was given before. */
  afresh?: boolean;
}

interface Offer {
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

/** False if another hook has just given the model all of it. */
function record(stores: Store[], { afresh, ...occasion }: Moment, { text, results, held }: Offer): boolean {
  const { session, event } = occasion;
  const shown = results.map(({ id }) => id);
  if (afresh) for (const store of stores) releaseHeld(store, session);
  if (event !== 'start' && shown.length > 0) {
    const before = heldBy(stores, session);
    if (shown.every((id) => before.has(id))) return false;
  }
  recordInjection(stores[0]!, { ...occasion, shown, tokens: estimateTokens(text) }, held ?? shown);
  return true;
}

/** Records what a model is about to be given. A store that cannot be written costs the record, never the answer. */
export async function inject(workspace: Workspace, moment: Moment, offer: Offer): Promise<Injection> {
  const stores = await workspace.stores();
  const [store] = stores;
  try {
    if (store && !offer.text) writeIfFree(store, () => record(stores, moment, offer));
    else if (store && !store.write(() => record(stores, moment, offer))) return SILENCE;
  } catch (error) {
    workspace.log('warn', 'record injection', errorFields(error));
  }
  return { text: offer.text, notice: noticeOf(offer.results) };
}
