import { TacitError } from '../../core/errors.js';

const BEGIN = '<!-- tacit:begin (kept current by `tacit instructions`: edits up to the end mark are lost) -->';
const END = '<!-- tacit:end -->';

function locate(text: string, file: string): { from: number; to: number } | undefined {
  const marks = [...text.matchAll(/^[ \t]*<!-- tacit:(begin|end)\b[^\n>]*-->/gm)];
  const [begin, end] = marks;
  if (!begin) return undefined;
  if (marks.length === 2 && begin[1] === 'begin' && end?.[1] === 'end')
    return { from: begin.index, to: end.index + end[0].length };
  throw new TacitError('conflict', `The tacit:begin and tacit:end marks in ${file} do not form one pair.`, {
    hint: 'It was left as it is. Delete the marks and what Tacit wrote between them, then try again.',
  });
}

export const hasBlock = (text: string, file: string): boolean => locate(text, file) !== undefined;

/** The text with our block replaced, or added at its end. A file that ends without a line break still does. */
export function withBlock(text: string, body: string, file: string): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const block = [BEGIN, body.replaceAll('<!-- tacit:', '&lt;!-- tacit:'), END].join('\n').replace(/\r*\n/g, lineEnd);
  const place = locate(text, file);
  if (place) return text.slice(0, place.from) + block + text.slice(place.to);
  if (!text) return block + lineEnd;
  return text.endsWith('\n') ? text + lineEnd + block + lineEnd : text + lineEnd + lineEnd + block;
}

export function withoutBlock(text: string, file: string): string {
  const place = locate(text, file);
  if (!place) return text;
  const [before, after] = [text.slice(0, place.from), text.slice(place.to)];
  if (!after) return before.replace(/(\r?\n){1,2}$/, '');
  return before.replace(/(?<=\n)\r?\n$/, '') + after.replace(/^\r?\n/, '');
}
