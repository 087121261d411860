// jsonc-parser's own edits reformat the lines around a change and drop the comments next to a removed value.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

const endOf = (node: Node): number => node.offset + node.length;

const splice = (text: string, from: number, to: number, inserted = ''): string =>
  text.slice(0, from) + inserted + text.slice(to);

export function parseJson(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error)
    throw new Error(`${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split('\n').length}`);
  if (root?.type !== 'object') throw new Error('expected a JSON object');
  return root;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))![0];

/** Adds a last property to an object, or with no key a last item to a list, in the layout that the file has. */
export function appendChild(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const last = parent.children?.at(-1);
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const onOneLine = !text.slice(parent.offset, endOf(parent)).includes('\n');
  const inline = onOneLine && at > parent.offset + 1;
  const outer = lineEnd + indentAt(text, parent.offset);
  const json =
    (key === undefined ? '' : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, inline ? undefined : step);
  const child = inline ? ` ${json}` : `\n${json}`.replaceAll('\n', outer + step);
  if (!last) return splice(text, at, at, onOneLine && !inline ? child + outer : child);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${child},`);
  return splice(splice(text, at, at, child), endOf(last), endOf(last), ',');
}

/** The inverse of `appendChild`, for a property or an item in any position. */
export function removeChild(text: string, child: Node): string {
  const parent = child.parent!;
  const previous = parent.children![parent.children!.indexOf(child) - 1];
  const following = commaAfter(text, child);
  const rest = following === undefined ? text : splice(text, following, following + 1);
  const from = text.slice(0, child.offset).trimEnd().length;
  // A line break that ends a comment has to stay if anything follows on our line.
  const endsComment = /\/\/[^\n]*$/.test(text.slice(previous ? endOf(previous) : parent.offset, from));
  const keepsBreak = endsComment && !/^[ \t]*\r?\n/.test(rest.slice(endOf(child)));
  const removed = splice(rest, keepsBreak ? child.offset : from, endOf(child));
  if (!previous)
    return removed.slice(0, parent.offset) + removed.slice(parent.offset).replace(/^([[{])\s+(?=[\]}])/, '$1');
  const preceding = following === undefined ? commaAfter(text, previous) : undefined;
  return preceding === undefined ? removed : splice(removed, preceding, preceding + 1);
}

export const replaceValue = (text: string, node: Node, value: unknown): string =>
  splice(text, node.offset, endOf(node), JSON.stringify(value));
