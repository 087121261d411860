import type { Language } from './languages.js';
import { isCloser, type Token } from './lexer.js';
import type { Block } from './outline.js';
import { isGrouping, isRedundant } from './parentheses.js';

/** A token in the form that formatters leave alone. */
export interface Term {
  text: string;
  /** The token that it stands for. */
  token: number;
  line: number;
  /** The last line of the dropped punctuation that follows it. */
  endLine: number;
}

/** Starts a term that stands for a line break and a change of indentation, where those carry meaning. */
export const LAYOUT = '\n';

interface File {
  tokens: readonly Token[];
  language: Language;
  /** The blocks by their first token. */
  heads: readonly (Block | undefined)[];
  /** The index of the bracket that encloses each token, or -1. */
  enclosing: number[];
}

export function normalize(tokens: readonly Token[], blocks: readonly Block[], language: Language): Term[] {
  const heads = new Array<Block | undefined>(tokens.length).fill(undefined);
  for (const block of blocks) heads[block.first] = block;
  const file: File = { tokens, language, heads, enclosing: enclosingBrackets(tokens) };
  const terms: Term[] = [];
  const dropped = new Uint8Array(tokens.length);
  let level = 1;
  tokens.forEach(({ line, pair, kind }, index) => {
    const block = heads[index];
    if (block && isLayout(file, block)) {
      terms.push({ text: LAYOUT + String(block.level - level), token: index, line, endLine: line });
      level = block.level;
    }
    if (pair > index && isOptionalBracket(file, index)) dropped[pair] = 1;
    else if (!dropped[index] && (kind === 'word' || !isOptionalMark(file, index))) {
      terms.push({ text: spelling(file, index), token: index, line, endLine: line });
    } else if (terms.length > 0 && !block) terms.at(-1)!.endLine = line;
  });
  return terms;
}

function enclosingBrackets(tokens: readonly Token[]): number[] {
  const open: number[] = [];
  return tokens.map(({ depth, pair }, index) => {
    if (pair > index) open[depth] = index;
    return depth > 0 ? open[depth - 1]! : -1;
  });
}

function isLayout({ tokens, language }: File, block: Block): boolean {
  const { depth, line } = tokens[block.first]!;
  if (!language.indented || depth > 0) return false;
  if (language.family !== 'yaml' || tokens[block.first]!.text === '-') return true;
  // A long YAML value may be folded at any space, unless it is in a literal block.
  if (tokens[block.first - 1]?.line === line || tokens[block.first + 1]?.text === ':') return true;
  for (let outer = block.parent; outer; outer = outer.parent) {
    if (tokens[outer.first + 2]?.text === '|' || tokens[outer.first]!.text === '|') return true;
  }
  return false;
}

function startsStatement({ tokens, language, heads }: File, index: number): boolean {
  const token = tokens[index];
  if (!token || !heads[index]) return !token;
  if (language.indented) return token.depth === 0;
  return token.kind === 'word' && tokens[index - 1]?.kind !== 'word' && !/^(?:as|in|instanceof)$/.test(token.text);
}

const HAS_EXPRESSIONS = /^(?:script|python|rust|go|c|jvm|braces|php)$/;

function isOptionalBracket(file: File, index: number): boolean {
  const { tokens, language } = file;
  const { text, pair } = tokens[index]!;
  if (text === '{') return language.family === 'rust' && wrapsOneExpression(tokens, index);
  if (text !== '(' || !HAS_EXPRESSIONS.test(language.family)) return false;
  const edges = { startsStatement: startsStatement(file, index), endsStatement: startsStatement(file, pair + 1) };
  // Outside Python the parentheses of `if (a)` belong to the statement.
  if (language.family !== 'python' && /^(?:if|while|for|with|import)$/.test(tokens[index - 1]?.text ?? ''))
    return false;
  if (language.family === 'script' && holdsParameters(tokens, index))
    return pair <= index + 3 && isOneWord(tokens, index);
  return isGrouping(tokens, index, edges.startsStatement) && isRedundant(tokens, index, language, edges);
}

function holdsParameters(tokens: readonly Token[], open: number): boolean {
  const next = tokens[tokens[open]!.pair + 1]?.text;
  return next === '=>' || (next === ':' && !/^(?:\?|case|&&|\|\||\?\?)$/.test(tokens[open - 1]?.text ?? ''));
}

const isOneWord = (tokens: readonly Token[], open: number): boolean =>
  tokens[open + 1]!.kind === 'word' && /^[,)]$/.test(tokens[open + 2]!.text);

/** rustfmt puts braces around the body of a match arm or closure when it no longer fits on the line. */
function wrapsOneExpression(tokens: readonly Token[], open: number): boolean {
  if (!/^(?:=>|\|\|?)$/.test(tokens[open - 1]?.text ?? '')) return false;
  const { pair } = tokens[open]!;
  for (let index = open + 1; index < pair; index = Math.max(index, tokens[index]!.pair) + 1) {
    if (tokens[index]!.text === ';' && !endsJump(tokens, index)) return false;
  }
  return true;
}

/** The semicolon of a block's closing `return`, `break` or `continue`. */
function endsJump(tokens: readonly Token[], semicolon: number): boolean {
  if (tokens[semicolon + 1]?.text !== '}') return false;
  let index = semicolon - 1;
  while (index >= 0 && tokens[index]!.text !== ';' && tokens[index]!.text !== '{') {
    if (/^(?:return|break|continue)$/.test(tokens[index]!.text)) return true;
    index = (isCloser(tokens[index]) && tokens[index]!.pair >= 0 ? tokens[index]!.pair : index) - 1;
  }
  return false;
}

function isOptionalMark(file: File, index: number): boolean {
  const { tokens, language } = file;
  const { family } = language;
  const around = tokens[index]!.depth > 0 ? tokens[file.enclosing[index]!]!.text : '';
  switch (tokens[index]!.text) {
    case ',':
      if (around === '{' && (family === 'script' || family === 'rust')) return true;
      if (family === 'rust' && tokens[index + 1]?.text === '{') return true;
      return (isCloser(tokens[index + 1]) || tokens[index + 1]?.text === '>') && !makesTuple(file, index);
    case ';':
      if (family === 'rust') return endsJump(tokens, index);
      if (family === 'css') return tokens[index + 1]?.text === '}';
      return (family === 'script' && around !== '(') || family === 'go' || family === 'python';
    case '"':
      // An empty string that is joined to another.
      return (
        family === 'python' &&
        [tokens[index - 1], tokens[index + 1]].some((other) => other?.kind === 'string' && other.text !== '"')
      );
    case '|':
      return family === 'script' && /^(?:[=:(<[,?]|=>|as|extends)$/.test(tokens[index - 1]?.text ?? '');
    default:
      return false;
  }
}

/** The comma of `(a,)`, and in Python of `x[a,]`. */
function makesTuple(file: File, comma: number): boolean {
  const { tokens, language } = file;
  const open = file.enclosing[comma]!;
  if (open < 0 || (language.family !== 'python' && language.family !== 'rust')) return false;
  for (let index = open + 1; index < comma; index = Math.max(index, tokens[index]!.pair) + 1) {
    if (tokens[index]!.text === ',') return false;
  }
  const grouping = isGrouping(tokens, open, startsStatement(file, open));
  if (tokens[open]!.text === '[') return !grouping && language.family === 'python';
  return tokens[open]!.text === '(' && grouping && tokens[open - 1]?.text !== 'import';
}

const YAML_PLAIN = /^"(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z_/][\w./-]*$/i;

function spelling({ tokens, language }: File, index: number): string {
  const { text, kind } = tokens[index]!;
  if (kind === 'word' && !language.data && /^\d/.test(text)) {
    return text.toLowerCase().replace(/^(\d+)\.(\d*?)0*$/, '$1.$2');
  }
  if (kind !== 'string') return text;
  const isKey = tokens[index + 1]?.text === ':' && /^[{,;]$/.test(tokens[index - 1]?.text ?? '');
  if (language.family === 'script' && isKey && /^"[\w$]+$/.test(text)) return text.slice(1);
  return language.family === 'yaml' && YAML_PLAIN.test(text) ? text.slice(1) : text;
}
