import { clearUnrecorded, noteUnrecorded, unrecordedIn } from '../../adapters/agents/session-notes.js';
import type { Folders } from '../../adapters/folders.js';
import { errorFields } from '../../adapters/log.js';
import type { Injection } from '../../core/chats/chat.js';
import { type Delivery, heldBy, recordDelivery } from '../../core/chats/injections.js';
import { countMemories, estimateTokens, preview } from '../../core/render/text.js';
import type { Store } from '../../core/store/store.js';
import { writeIfFree } from '../../core/store/write-if-free.js';
import type { Result } from '../results.js';
import type { Workspace } from '../workspace/workspace.js';

export const SILENCE: Injection = { text: '' };

/** Claude Code and Codex cut a hook's text at 10,000 characters. This many tokens stay under 9,000 bytes. */
export const MAX_HOOK_TOKENS = 2500;

type Moment = Pick<Delivery, 'client' | 'session' | 'event' | 'afresh'>;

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

/** The ids of the memories that the model of a conversation has been given since it was last compacted. */
export const alreadyGiven = async (workspace: Workspace, session: string): Promise<Set<string>> =>
  heldBy(await workspace.stores(), session, unrecordedIn(workspace.folders, session));

/** False if another hook has just given the model all of it. */
function record(stores: Store[], folders: Folders, delivery: Delivery): boolean {
  const { session, event, shown } = delivery;
  const earlier = unrecordedIn(folders, session);
  for (const each of earlier) recordDelivery(stores, each);
  const given = event === 'start' || shown.length === 0 ? undefined : heldBy(stores, session);
  const isNew = !given || shown.some((id) => !given.has(id));
  if (isNew) recordDelivery(stores, delivery);
  if (earlier.length > 0) clearUnrecorded(folders, session);
  return isNew;
}

/** Records what a model is about to be given. While the store cannot be written, the record waits in a note. */
export async function inject(workspace: Workspace, moment: Moment, { text, results, held }: Offer): Promise<Injection> {
  const { folders, log } = workspace;
  const stores = await workspace.stores();
  const [store] = stores;
  const shown = results.map(({ id }) => id);
  const delivery = { ...moment, time: Date.now(), tokens: estimateTokens(text), shown, held: held ?? shown };
  try {
    if (store && !text) writeIfFree(store, () => record(stores, folders, delivery));
    else if (store && !store.write(() => record(stores, folders, delivery))) return SILENCE;
  } catch (error) {
    log('warn', 'record injection', errorFields(error));
    try {
      noteUnrecorded(folders, delivery);
    } catch {
      // On a full disk a memory may come twice, which is better than not at all.
    }
  }
  return { text, notice: noticeOf(results) };
}
