// What past conversations concluded about the subject of a prompt, with later amendments.
import { conclude } from '../../core/chats/conclusion.js';
import { type ChatMatch, chatsLike } from '../../core/chats/match.js';
import { age, estimateTokens } from '../../core/render/text.js';
import type { Result } from '../results.js';
import type { Question } from '../search/retrieve.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Thread, threadOf } from './threads.js';

/** The threads on one subject. The first is the one that matched the prompt. */
export type Subject = [Thread, ...Thread[]];

const MOST_OTHER_CHATS = 3;
/** The conversation that matched gets this many times the room of each of the others. */
const MATCH_SHARES = 2;
/** Turns further off the subject than this may still be told for another. */
const TOLD_CLOSENESS = 0.4;

/** One subject for each of the matches, unless an earlier one has brought its conversation in already. */
export async function subjectsOf(
  workspace: Workspace,
  chats: readonly ChatMatch[],
  question: Question,
): Promise<Subject[]> {
  const subjects: Subject[] = [];
  const isNew = (session?: string): boolean => !subjects.flat().some(({ match }) => match.session === session);
  for (const chat of chats) {
    const thread =
      isNew(chat.memory.session) && (await threadOf(workspace, chat, question, chat.stretch.meaning?.subject));
    if (!thread || !conclude(thread.turns, Infinity, thread.withdrawn)) continue;
    const like = chatsLike(chat, question.excludeSession).filter(({ memory }) => isNew(memory.session));
    const subject = { ...question, query: `${question.query}\n${chat.memory.text}` };
    const others = await Promise.all(
      like
        .slice(0, MOST_OTHER_CHATS)
        .map((other) => threadOf(workspace, other, subject, other.stretch.meaning?.subject)),
    );
    subjects.push([thread, ...others.filter((other) => other !== undefined)]);
  }
  return subjects;
}

/** The ids of the turns and distilled memories that telling a subject stands for. */
export const idsIn = (subject: Subject): string[] =>
  subject.flatMap(({ turns, distilled }) =>
    [...turns.filter(({ closeness }) => closeness >= TOLD_CLOSENESS), ...distilled].map(({ id }) => id),
  );

/** Whether the user said anything on the subject beyond these memories. */
export function addsTo(subject: Subject, ids: ReadonlySet<string>): boolean {
  return subject.some(({ turns, distilled, withdrawn }) => {
    const known = distilled.filter(({ id }) => ids.has(id)).map(({ text }) => text);
    return known.length === 0 || /^user: /m.test(conclude(turns, Infinity, [...withdrawn, ...known]));
  });
}

/** A subject as one memory of at most so many tokens, oldest conversation first. */
export function tell(subject: Subject, tokens: number, now?: number): Result {
  const threads = subject.toSorted((a, b) => Date.parse(a.match.time) - Date.parse(b.match.time));
  const parts = threads.map(({ match, turns, withdrawn }, at) => {
    const heading = `${at === 0 ? 'Chat' : 'Later related chat, which holds where they differ'} (${age(match.time, now)}):\n`;
    const within = (room: number): string => {
      const conclusion = conclude(turns, room - estimateTokens(heading), withdrawn);
      return conclusion && heading + conclusion;
    };
    return { within, text: within(tokens), shares: match === subject[0].match ? MATCH_SHARES : 1 };
  });
  // The short ones go first, so that the long ones get what they leave.
  let [room, shares] = [tokens, parts.length - 1 + MATCH_SHARES];
  for (const part of parts.toSorted((a, b) => a.text.length / a.shares - b.text.length / b.shares)) {
    const share = (room * part.shares) / shares;
    shares -= part.shares;
    if (estimateTokens(part.text) > share) part.text = part.within(share);
    room -= estimateTokens(part.text);
  }
  const [{ match }] = subject;
  const distilled = subject.flatMap((thread) => thread.distilled);
  return {
    ...match,
    text: parts.flatMap(({ text }) => text || []).join('\n'),
    title: undefined,
    speaker: undefined,
    time: threads.at(-1)!.match.time,
    citations: distilled.flatMap(({ citations }) => citations),
  };
}
