import { TacitError } from '../errors.js';
import { clipToTokens } from '../render/text.js';

const VIEW_TOKENS = 6000;
const SNIPPET_MARGIN = 4;
const LISTED_MATCHES = 20;

function linesOf(text: string): string[] {
  return text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
}

/** Lines `first` to `last`, counted from 1, with their numbers and within a model's budget. */
export function numberedLines(text: string, first = 1, last = -1): string {
  const lines = linesOf(text);
  const end = last === -1 ? lines.length : Math.min(last, lines.length);
  if (!lines.length && first === 1) return '(empty)';
  if (first < 1 || first > end)
    throw new TacitError('invalid_input', `view_range: the file has lines 1 to ${lines.length}.`);
  const whole = lines
    .slice(first - 1, end)
    .map((line, index) => `${String(first + index).padStart(6)}\t${line}`)
    .join('\n');
  const shown = clipToTokens(whole, VIEW_TOKENS);
  if (shown === whole) return whole;
  const cutLine = first + shown.split('\n').length - 1;
  return `${shown}\n[Cut in line ${cutLine} of ${lines.length}. Use view_range for the rest.]`;
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** A model writes \n, whatever line ends the file was saved with. */
const withLineEndsOf = (text: string, piece: string): string =>
  text.includes('\r\n') ? piece.replace(/\r?\n/g, '\r\n') : piece;

export interface Edited {
  text: string;
  /** The first and last line worth showing afterwards. */
  around: [number, number];
}

function splice(text: string, start: number, end: number, piece: string): Edited {
  const line = lineAt(text, start);
  const around: Edited['around'] = [
    Math.max(1, line - SNIPPET_MARGIN),
    line + piece.split('\n').length - 1 + SNIPPET_MARGIN,
  ];
  return { text: text.slice(0, start) + piece + text.slice(end), around };
}

export function replaceOnce(text: string, oldText: string, newText: string): Edited {
  if (!oldText) throw new TacitError('invalid_input', 'old_str is empty.', { hint: 'Give the exact text to replace.' });
  const wanted = text.includes(oldText) ? oldText : withLineEndsOf(text, oldText);
  const offsets: number[] = [];
  for (let at = text.indexOf(wanted); at >= 0 && offsets.length < LISTED_MATCHES; at = text.indexOf(wanted, at + 1))
    offsets.push(at);
  if (offsets.length === 1)
    return splice(text, offsets[0]!, offsets[0]! + wanted.length, withLineEndsOf(text, newText));
  if (!offsets.length)
    throw new TacitError('not_found', 'old_str is not in the file, so nothing was replaced.', {
      hint: 'View the file first.',
    });
  const lines = [...new Set(offsets.map((offset) => lineAt(text, offset)))].join(', ');
  throw new TacitError('ambiguous', `old_str occurs more than once (lines ${lines}), so nothing was replaced.`, {
    hint: 'Give more of the text around it.',
  });
}

/** Inserts whole lines after line `after`, where 0 is the top. */
export function insertLines(text: string, after: number, inserted: string): Edited {
  if (!inserted) throw new TacitError('invalid_input', 'insert_text is empty.');
  const count = linesOf(text).length;
  if (after < 0 || after > count) throw new TacitError('invalid_input', `insert_line: expected 0 to ${count}.`);
  const offset = text.split(/(?<=\n)/, after).join('').length;
  const unfinished = offset > 0 && text[offset - 1] !== '\n';
  const piece = `${unfinished ? '\n' : ''}${inserted}${inserted.endsWith('\n') ? '' : '\n'}`;
  return splice(text, offset, offset, withLineEndsOf(text, piece));
}
