import { estimateTokens } from '../render/text.js';
import { proseLines, splitSentences } from './own-words.js';
import { isSmallTalk } from './small-talk.js';

export interface Turn {
  speaker: string;
  text: string;
  /** How much the turn has to do with the subject at hand, from 0 to 1. */
  closeness: number;
  /** Its passage that is nearest to the subject, where that is known. */
  gist?: string;
}

interface Statement {
  turn: number;
  text: string;
  weight: number;
}

const MIN_WEIGHT = 0.25;
/** What the rest of a long reply is worth beside its gist. */
const BESIDE_GIST = 0.4;
const MAX_SENTENCE_CHARACTERS = 400;

const ASIDE =
  /\b(?:unrelated|off[- ]topic|by the way|btw|side (?:note|question)|quick q(?:uestion)?|hang on|while you're (?:there|at it)|separately|can you also|could you also)\b/i;
const QUESTION = /\?["')*]*$|^(?:\w+[,:]? ){0,3}(?:what's|how do i|why is|can you|could you)\b/i;
const PROPOSAL = /\b(?:(?:can|could|should|shall) we|how about|what about|what if|why not)\b/i;
const OPTIONS =
  /\b(?:(?:we|i|you) (?:could|can|might)|options?|alternative(?:ly|s)?|another (?:way|route|approach)|either)\b/i;
const ACCEPTS =
  /^(?:yes|yeah|yep|ok(?:ay)?|sure|fine|good|agreed|right|sounds|perfect|great|do (?:it|that)|go ahead|both)\b/i;
const PICKS =
  /\b(?:option \w+|the (?:first|second|third|last|former|latter)|do (?:it|that)|go with (?:that|it)|your (?:suggestion|idea))\b/i;
const SETTLES =
  /\b(?:always|never|must|only|instead|from now on|decided|agreed|settled|root cause|caused by|because|the fix|the rule|to sum up|in summary)\b/i;
const SPECIFIC = /\d|`|[a-z][A-Z_]|\b[A-Z]{2,}\b|\bnow\b/;
const ERRAND =
  /^(?:(?:now|also|and|please|ok),? )*(?:add|fix|remove|delete|rename|move|put|run|write|show|update|commit|push|let me)\b/i;
const NARRATION =
  /^(?:let me|i'll (?:look|check|start|read)|i'm (?:going to|looking|checking)|(?:do you )?want me to|would you like)\b/i;

/** Whether a turn has a question, which the next one then answers. */
export const asks = ({ text }: { text: string }): boolean => /\?(?:\s|$)/.test(text);

const sentencesOf = (text: string): string[] => proseLines(text).flatMap(splitSentences);
const wordCount = (text: string): number => text.split(/\s+/).length;
const isDetour = (sentence: string): boolean => QUESTION.test(sentence) && !PROPOSAL.test(sentence);

/** A user's sentences up to an aside such as "By the way, CI is red. Why?", which runs to the end of the turn. */
function beforeAside(sentences: string[]): string[] {
  const start = sentences.findIndex((sentence) => ASIDE.test(sentence));
  return start >= 0 && isDetour(sentences.at(-1) ?? '') ? sentences.slice(0, start) : sentences;
}

function weighUser(sentence: string, isOpening: boolean): number {
  if (isSmallTalk(sentence)) return 0;
  if (isDetour(sentence)) return isOpening ? 0.4 : 0.25;
  // The opening turn mostly states the problem, which whoever asks about it already knows.
  return isOpening && !SETTLES.test(sentence) ? 0.6 : 1;
}

/** What an assistant says counts by how the user took it: an option that nobody picked is no conclusion. */
function weighAssistant(sentence: string, reply: string | undefined): number {
  if (isSmallTalk(sentence) || wordCount(sentence) < 3 || NARRATION.test(sentence)) return 0;
  const answer = reply ?? '';
  const isTakenUp = PICKS.test(answer) || (ACCEPTS.test(answer) && wordCount(answer) <= 4);
  if (QUESTION.test(sentence)) return reply === undefined ? 0 : isTakenUp || wordCount(answer) <= 8 ? 0.7 : 0.3;
  if (isTakenUp) return 0.85;
  if (OPTIONS.test(sentence)) return 0.1;
  return SETTLES.test(sentence) || SPECIFIC.test(sentence) ? 0.7 : 0.45;
}

const overlaps = (a: string, b: string): boolean =>
  a.length > b.length ? overlaps(b, a) : b.toLowerCase().includes(a.toLowerCase().replace(/[.?]$/, ''));

const shorten = (sentence: string): string =>
  sentence.length > MAX_SENTENCE_CHARACTERS ? `${sentence.slice(0, MAX_SENTENCE_CHARACTERS)}…` : sentence;

/** An errand between two turns on the subject is mostly about something else, and so is most of a long reply. */
function bearingOf(sentence: string, { speaker, closeness, gist }: Turn): number {
  if (speaker === 'user') return ERRAND.test(sentence) ? closeness ** 2 : 1;
  return gist === undefined || overlaps(sentence, gist) ? 1 : BESIDE_GIST;
}

function statementsOf(turns: Turn[]): Statement[] {
  const said = turns.map(({ text }) => sentencesOf(text));
  return turns.flatMap(({ speaker, closeness }, turn) => {
    const [before = [], all = [], after] = [said[turn - 1], said[turn], said[turn + 1]];
    const onTopic = beforeAside(before);
    if (speaker !== 'user' && onTopic.length < before.length && onTopic.every(isSmallTalk)) return [];
    const sentences = speaker === 'user' ? beforeAside(all) : all;
    // The sentences of a long turn are each worth less, or one essay would crowd out every short decision.
    const worth = Math.min(1, (6 / sentences.length) ** 0.25) * (0.2 + 0.8 * closeness);
    return sentences.map((sentence) => ({
      turn,
      text: shorten(sentence),
      weight:
        worth *
        bearingOf(sentence, turns[turn]!) *
        (speaker === 'user' ? weighUser(sentence, turn === 0) : weighAssistant(sentence, after?.[0])),
    }));
  });
}

/**
 * Whether a stretch of conversation settled anything. Most are errands, "add a button" and "added", which have
 * nothing to tell a later one.
 */
export function settlesSomething(turns: Turn[]): boolean {
  return statementsOf(turns).some(({ turn, text, weight }) => {
    const isAnswer = turn > 0 && turns[turn]!.speaker === 'user' && !isDetour(text);
    return (
      weight >= MIN_WEIGHT &&
      (SETTLES.test(text) || (isAnswer && (/\d/.test(text) || (wordCount(text) > 4 && !ERRAND.test(text)))))
    );
  });
}

/**
 * What a conversation settled, in its own words and order, within a number of tokens. Rules are often agreed
 * piece by piece with no recap, so this keeps every statement that settles something rather than one best turn.
 */
export function conclude(turns: Turn[], tokens: number, leaveOut: readonly string[] = []): string {
  const statements = statementsOf(turns).filter(
    ({ text, weight }) => weight >= MIN_WEIGHT && !leaveOut.some((other) => overlaps(text, other)),
  );
  const kept = new Set<Statement>();
  const replied = new Set<string>();
  let room = tokens;
  for (const statement of statements.toSorted((a, b) => b.weight - a.weight || b.turn - a.turn)) {
    const size = estimateTokens(`\nuser: ${statement.text}`) + 1;
    const isReply = turns[statement.turn]!.speaker !== 'user';
    // An assistant repeats itself from habit. A user who does may be going back to an earlier choice.
    if (size > room || (isReply && replied.has(statement.text))) continue;
    if (isReply) replied.add(statement.text);
    kept.add(statement);
    room -= size;
  }
  return statements
    .filter((statement) => kept.has(statement))
    .map(({ turn, text }, index, all) =>
      all[index - 1]?.turn === turn ? ` ${text}` : `\n${turns[turn]?.speaker}: ${text}`,
    )
    .join('')
    .trim();
}
