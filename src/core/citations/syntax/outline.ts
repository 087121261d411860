import type { Language } from './languages.js';
import { isCloser, type Token } from './lexer.js';

/** A statement that starts a line, with all that is nested under it. Positions are token indexes. */
export interface Block {
  first: number;
  last: number;
  /** Where its decorators or attributes start; `first` if it has none. */
  decorated: number;
  parent: Block | undefined;
  level: number;
  indent: number;
}

const CONTINUES = /^(?:else|elif|elsif|except|finally|catch|rescue|ensure|end|fi|done|esac|then|where)$/;
/** An `else` counts as slightly indented, so that it stays a part of its `if`. */
const CONTINUATION = 0.25;
const JOINS = /^(?:[{.?:>]|\?\.|&&|\|\||\?\?|=>)$/;

/** Structure comes from brackets and indentation, which need no grammar and so serve every language. */
export function outline(tokens: readonly Token[], lines: readonly string[], language: Language): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let fenced = false;
  tokens.forEach((token, index) => {
    const joined = language.family === 'python' && open && joinedIndent(tokens, index, open);
    if (typeof joined !== 'number' && !startsStatement(tokens, index, language)) return;
    const line = lines[token.line - 1] ?? '';
    if (language.family === 'text' && /^\s*(?:```|~~~)/.test(line)) fenced = !fenced;
    const continues = continuesBlock(token, language);
    const own = fenced ? token.column : indentOf(token, line, language);
    const indent = typeof joined === 'number' ? joined : own + (continues ? CONTINUATION : 0);
    let sibling: Block | undefined;
    for (; open && ends(open, tokens, token, indent); open = open.parent) {
      open.last = index - 1;
      sibling = open;
    }
    if (isCloser(token) || (continues && open?.indent === token.column && !language.indented)) return;
    const decorated = sibling && !language.data && isDecorator(tokens, sibling) ? sibling.decorated : index;
    open = { first: index, last: index, decorated, parent: open, level: (open?.level ?? 0) + 1, indent };
    blocks.push(open);
  });
  for (; open; open = open.parent) open.last = tokens.length - 1;
  return blocks;
}

function startsStatement(tokens: readonly Token[], index: number, language: Language): boolean {
  const token = tokens[index]!;
  const previous = tokens[index - 1];
  if (token.attached) return false;
  // What follows the dash of a YAML list item is a statement of its own.
  if (language.family === 'yaml' && previous?.text === '-' && tokens[index - 2]?.line !== token.line) return true;
  return previous?.line !== token.line;
}

const COMPOUND = /^(?:if|elif|else|for|while|with|try|except|finally|def|class|async)$/;

/** The indentation that a Python statement after `if a:` or `a;` would have on a line of its own. */
function joinedIndent(tokens: readonly Token[], index: number, open: Block): number | undefined {
  const previous = tokens[index - 1]!;
  if (previous.depth > 0 || previous.line !== tokens[index]!.line) return undefined;
  if (previous.text !== ';' && previous.text !== ':') return undefined;
  let statement = open;
  while (statement.parent && tokens[statement.first]!.depth > 0) statement = statement.parent;
  if (previous.text === ';') return statement.indent;
  return COMPOUND.test(tokens[statement.first]!.text) ? statement.indent + 1000 : undefined;
}

function indentOf(token: Token, line: string, { family }: Language): number {
  // A YAML list belongs to its key whether or not it is indented under it.
  if (family === 'yaml' && token.text === '-') return token.column + 0.5;
  if (family === 'ini' && token.text === '[' && token.depth === 0) return -1;
  const heading = family === 'text' && /^#{1,6}(?= )/.exec(line)?.[0];
  return heading ? heading.length - 7 : token.column;
}

function continuesBlock(token: Token, language: Language): boolean {
  if (isCloser(token)) return true;
  if (language.data || language.family === 'text') return false;
  return (token.kind === 'word' ? CONTINUES : JOINS).test(token.text);
}

function ends(block: Block, tokens: readonly Token[], token: Token, indent: number): boolean {
  const { depth } = tokens[block.first]!;
  if (depth !== token.depth) return depth > token.depth;
  return !isCloser(token) && block.indent >= indent;
}

/** `@name`, `@name(...)` or `#[...]`, with nothing after it. */
function isDecorator(tokens: readonly Token[], { first, last }: Block): boolean {
  const { text } = tokens[first]!;
  if (text === '#') return tokens[first + 1]?.text === '[';
  if (text !== '@') return false;
  let index = first + 2;
  while (tokens[index]?.text === '.') index += 2;
  return index > last || tokens[index]?.pair === last || tokens[index]?.text === '@';
}
