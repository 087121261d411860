// The conversations on one subject: the one that matched a prompt, and those that amend it or that it amends.
import { conclude } from '../../core/chats/conclusion.js';
import { distillatesOf } from '../../core/chats/distillates.js';
import { type ChatMatch, matchChats } from '../../core/chats/match.js';
import { threadAround, type ThreadTurn } from '../../core/chats/threads.js';
import { type Held, selectHeld } from '../../core/store/memories.js';
import type { Result } from '../results.js';
import { type Question, retrieve } from '../search/retrieve.js';
import { assess } from '../standing/assess.js';
import type { Workspace } from '../workspace/workspace.js';

const SUBJECT_TOKENS = 150;
const DEPTH = 40;
const MOST_CHATS = 4;
/** Missing an amendment gives a wrong rule, and a chat too many only costs room, so these are generous. */
const SAME_SUBJECT = { withVectors: { bar: 1.06, phrase: 0.16 }, withoutVectors: { bar: 0.25, phrase: 0.06 } };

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
): Promise<Thread | undefined> {
  const [match] = await assess(workspace, [chat], now);
  if (!match?.volunteer) return undefined;
  const thread: Thread = { match: match.result, turns: threadAround(chat, query), distilled: [], withdrawn: [] };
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

function isSameSubject(chat: ChatMatch, other: ChatMatch): boolean {
  const closest = chat.stretch.closestTo(other.stretch);
  const { bar, phrase } = closest === undefined ? SAME_SUBJECT.withoutVectors : SAME_SUBJECT.withVectors;
  const phrases = Math.min(2, chat.stretch.phrasesSharedWith(other.stretch));
  return other.evidence + (closest ?? 0) + phrase * phrases >= bar;
}

/** The threads of the other conversations on a thread's subject. */
export async function threadsLike(
  workspace: Workspace,
  chat: ChatMatch,
  thread: Thread,
  question: Question,
): Promise<Thread[]> {
  const query = conclude(thread.turns, SUBJECT_TOKENS).replace(/^\w+: /gm, '');
  const { find, vectors } = await retrieve(workspace, { ...question, query });
  const others = matchChats(find(DEPTH), vectors, [chat.memory.session, question.excludeSession])
    .filter((other) => isSameSubject(chat, other))
    .slice(0, MOST_CHATS - 1);
  const threads = await Promise.all(others.map((other) => threadOf(workspace, other, { ...question, query })));
  return threads.filter((other) => other !== undefined);
}
