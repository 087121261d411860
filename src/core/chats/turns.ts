import { redact } from '../redact/redact.js';
import type { ChatMessage } from './chat.js';
import { withoutLongCode } from './own-words.js';

const MAX_TURN_CHARACTERS = 16_000;

/** What follows the tag tells a block of ours from a mention of it. */
const INJECTED = /<(tacit-(?:memory|guide))>(?=\r?\n| Notes from memory| Tacit is)[^]*?(?:<\/\1>|$)/g;

/** Without this, the memory would capture, and search for, its own output. */
export const withoutInjected = (text: string): string => text.replace(INJECTED, '').trim();

/** People and models put the point first or last, and the paste in between. */
export function withoutMiddle(text: string, most: number): string {
  if (text.length <= most) return text;
  const [start, end] = [text.slice(0, most / 2), text.slice(-most / 2)];
  return `${start}\n[${text.length - most} characters left out]\n${end}`.replace(/\p{Surrogate}/gu, '');
}

export interface CapturedTurn extends ChatMessage {
  files: string[];
  /** The text of its first row, which stays the same however many rows a read finds after it. */
  opening: string;
}

/** One turn for each user message, and one for all that the assistant said in reply. */
function toTurns(messages: readonly ChatMessage[]): CapturedTurn[] {
  const turns: CapturedTurn[] = [];
  for (const message of messages) {
    const text = redact(withoutInjected(message.text)).trim();
    const last = turns.at(-1);
    if (message.role === 'assistant' && last?.role === 'assistant') {
      last.text += last.text && text ? `\n\n${text}` : text;
      last.files.push(...(message.files ?? []));
    } else {
      turns.push({ ...message, text, opening: text, files: [...(message.files ?? [])] });
    }
  }
  return turns;
}

function matches(text: string, pattern: string): boolean {
  let position = 0;
  const parts = pattern.trim().toLowerCase().split('*');
  return parts.every((part) => {
    const found = text.indexOf(part, position);
    position = found + part.length;
    return found >= 0;
  });
}

export interface Exchanges {
  turns: CapturedTurn[];
  /** The last exchange was ignored, so any late rest of its reply must be too. */
  ignoring: boolean;
}

/** The turns to keep: redacted, bounded, and without the exchanges that match an ignore pattern. */
export function turnsToKeep(messages: readonly ChatMessage[], ignore: readonly string[], ignoring: boolean): Exchanges {
  const patterns = ignore.filter((pattern) => pattern.trim() !== '');
  const isIgnored = ({ text, files }: CapturedTurn): boolean =>
    patterns.some((pattern) =>
      [text, ...files.map((file) => file.replaceAll('\\', '/'))].some((each) => matches(each.toLowerCase(), pattern)),
    );
  const kept = toTurns(messages).filter((turn, index, turns) => {
    const reply = turns[index + 1];
    if (turn.role === 'user') ignoring = reply?.role === 'assistant' && isIgnored(reply);
    ignoring ||= isIgnored(turn);
    return !ignoring && turn.text !== '';
  });
  const bounded = (text: string): string => withoutMiddle(withoutLongCode(text), MAX_TURN_CHARACTERS);
  return { turns: kept.map((turn) => ({ ...turn, text: bounded(turn.text) })), ignoring };
}
