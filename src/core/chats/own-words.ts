/** Separates what a speaker says from what they paste or quote, which is never a request. */

const FENCED = /^[ \t]*(```|~~~|""")[^]*?(?:\1[ \t]*$|$(?![^]))/gm;
const TAGGED = /<([a-z][\w-]{2,40})(?: [^<>\n]{0,200})?>[^]{0,20000}?<\/\1>/gi;
/** Quoted lines, indented output, code comments, diffs, table rows, log lines and other people's chat lines. */
const FOREIGN_LINE =
  /^(?: {4}|\t|\s*(?:>|\/\/|\/\*|#|\||\$ |[+@]|\[?(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d|@?\w+ \[?\d\d?:\d\d))/;
const PASTE_HEADER =
  /^\s*(?:-{3,}|={3,}|(?:from|to|subject|date):\s|(?:hi|hello|dear|hey) (?:all|team|everyone|folks)\b)/i;
const PASTE_NOUN =
  /\b(?:e-?mail|message|ticket|issue|comment|readme|docs?|document|article|post|thread|transcript|notes|log|output|page|text|snippet|file|guide|policy|prompt)\b/i;
const POINTS_AHEAD = /\b(?:here(?:'s| is| are)|below|following|this|these|pasted?|pasting|forwarded|got|found)\b/i;
const HANDLES_TEXT = /\b(?:summari[sz]e|translate|proofread|rewrite|rephrase|says?|said|wrote|writes|reads|states?)\b/i;
const INLINE_PASTE = new RegExp(`(?<=${HANDLES_TEXT.source}[^:.\\n]{0,40}:) `, 'i');
const OWN_LIST = /\b(?:remember|from now on|going forward|keep in mind|we (?:decided|agreed))\b/i;
const QUOTATION = /"[^"\n]*"|“[^“”\n]*”|`[^`\n]*`|(?<!\w)['‘][^\n]{0,300}?['’](?!\w)/g;

function introducesPaste(line: string, next: string | undefined): boolean {
  if (OWN_LIST.test(line)) return false;
  if (line.endsWith(':')) return true;
  return next === '' && POINTS_AHEAD.test(line) && (PASTE_NOUN.test(line) || HANDLES_TEXT.test(line));
}

const LONGEST_SNIPPET_LINES = 15;

/** A short block is part of what was said. A long one is the content of a file or the output of a tool. */
export const withoutLongCode = (text: string): string =>
  text.replace(FENCED, (block) => {
    const lines = block.split('\n').length - 2;
    return lines > LONGEST_SNIPPET_LINES ? `\`\`\`\n[${lines} lines left out]\n\`\`\`` : block;
  });

/** The same length as the text, with whatever stands in quotation marks blanked out. */
export const blankQuotations = (text: string): string => text.replace(QUOTATION, (quote) => '_'.repeat(quote.length));

export function splitSentences(text: string): string[] {
  const ends = blankQuotations(text).matchAll(/(?<!\b(?:e\.g|i\.e|vs|etc)|^\s*\d)[.!?]\**(?=\s)|[。！？]|\n|$/g);
  let start = 0;
  return [...ends]
    .map((end) => text.slice(start, (start = end.index + end[0].length)).trim())
    .filter((sentence) => sentence !== '');
}

/** The lines of a message without code, markup and quotations. */
export const proseLines = (text: string): string[] =>
  text
    .replace(FENCED, '\n')
    .split(/\r?\n/)
    .filter((line) => !FOREIGN_LINE.test(line))
    .map((line) => line.trim());

/** The lines that a user typed. Nothing marks the end of a bare paste, so all that follows its start is left out. */
export function typedLines(text: string): string[] {
  // A fenced or tagged paste has a known end, so the line that introduces it must not swallow the rest.
  const unfenced = text
    .replace(FENCED, '\0')
    .replace(TAGGED, '\0')
    .replace(/^.{0,300}:\s*\0|\0/gm, '\n');
  const lines = proseLines(unfenced.replace(INLINE_PASTE, '\n'));
  const pasteAt = lines.findIndex(
    (line, index) => PASTE_HEADER.test(line) || (index > 0 && introducesPaste(lines[index - 1] ?? '', line)),
  );
  return pasteAt < 0 ? lines : lines.slice(0, pasteAt);
}
