import { distillatesOf } from '../../core/chats/distillates.js';
import { threadAround, type ThreadTurn } from '../../core/chats/threads.js';
import { type Held, selectHeld } from '../../core/store/memories.js';
import type { Result } from '../results.js';
import type { Question } from '../search/retrieve.js';
import { assess } from '../standing/assess.js';
import type { Workspace } from '../workspace/workspace.js';

/** One conversation's part in a subject. */
export interface Thread {
  /** The turn that matched, with its standing. */
  match: Result;
  turns: ThreadTurn[];
  /** The memories that were distilled from it and still stand. */
  distilled: Result[];
  /** Distilled statements that were forgotten, corrected or not confirmed. The chat must not bring them back. */
  withdrawn: string[];
}

/** Undefined if the conversation may not be volunteered here. */
export async function threadOf(
  workspace: Workspace,
  chat: Held,
  { query, now }: Question,
  subject?: Float32Array,
): Promise<Thread | undefined> {
  const [match] = await assess(workspace, [chat], now);
  if (!match?.volunteer) return undefined;
  const thread: Thread = {
    match: match.result,
    turns: threadAround(chat, query, subject),
    distilled: [],
    withdrawn: [],
  };
  for (const { id, turn, text } of distillatesOf(chat.store, chat.memory.session ?? '')) {
    const at = thread.turns.findIndex((each) => each.id === turn);
    if (at < 0) continue;
    const saved = selectHeld([chat.store], `WHERE m.digest = ? AND m.scope = 'repo' ORDER BY m.seq DESC LIMIT 1`, id);
    const [standing] = await assess(workspace, saved, now);
    // A distilled memory expires, but the conversation does not.
    if (standing?.volunteer || standing?.result.concerns.join() === 'expired') {
      thread.distilled.push(standing.result);
      continue;
    }
    // The reply mostly says it again in other words.
    const reply = thread.turns.slice(at + 1, at + 2).find(({ speaker }) => speaker === 'assistant');
    if ([turn, reply?.id].includes(chat.memory.id)) return undefined;
    if (reply) reply.text = '';
    thread.withdrawn.push(text);
  }
  return thread;
}
