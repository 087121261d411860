import type { Language } from './languages.js';
import type { Token } from './lexer.js';
import type { Block } from './outline.js';

export interface Name {
  /** `Server.start` for a Go method, otherwise one word. */
  name: string;
  /** A `scope` only gives its name to what it holds, as Rust's `impl` does. */
  role: 'definition' | 'value' | 'scope';
}

const ID = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const MODIFIERS = String.raw`(?:(?:export|default|declare|abstract|async|public|private|protected|internal|static|final|sealed|open|data|inline|override|readonly|unsafe|local|typedef|partial|suspend|extern(?: "\w+")?|const(?= (?:unsafe )?(?:fn|enum))|pub(?:\([\w :]+\))?)\s+)*`;
const DEFINERS = 'def|defp|defmodule|class|function|fn|func|fun|sub|struct|enum|trait|interface|type|mod|module|namespace|object|record|union|protocol|message|service|macro_rules!|#\\s*define'; // prettier-ignore
const NOT_A_NAME = /^(?:if|else|for|foreach|while|switch|catch|return|with|match|await|yield|new|throw|function|func|fn|async|try|finally|default|case|do|using|lock|defer|go|select|loop|elif|except|lambda|synchronized)$/; // prettier-ignore

const rule = (role: Name['role'], pattern: string): [Name['role'], RegExp] => [role, new RegExp(`^${pattern}`, 'u')];

const CODE_RULES = [
  rule('definition', String.raw`func\s*\((?:\w+\s+)?\*?(?<owner>\w+)[^)]*\)\s*(?<name>${ID})\s*[([]`),
  rule('scope', String.raw`(?:unsafe\s+)?impl\b(?:<.*?>(?=\s))?\s+(?:.*\sfor\s+)?[&\w:]*?(?<name>\w+)\b(?!:)`),
  rule(
    'definition',
    String.raw`${MODIFIERS}(?:${DEFINERS})[\s*]+(?:self\.)?(?<name>${ID})(?![\p{L}\p{N}_$]|\s*,|\s+\**\w+\s*[;=(,[]|\s+\*)`,
  ),
  rule('value', String.raw`${MODIFIERS}(?:const|let|var|val|static)\s+(?:mut\s+)?(?<name>${ID})\s*(?:[:=;]|$|\S+ =)`),
];
const CALLABLE = new RegExp(
  String.raw`^(?:[\w:<>,[\]?.@]+[\s*&]+){0,8}[*#~]?(?:(?<owner>\w+)::)?(?<name>${ID})\??\s*[<(]`,
  'u',
);
const ASSIGNED = new RegExp(String.raw`^(?:[\w<>[\]]+\s+){0,5}?#?(?<name>${ID})[?!]?\s*(?::(?!:)|[:?]?=(?![=>]))`, 'u');
const KEY = /^(?:export\s+)?(?:"(?<name>[^"]+)"|'(?<single>[^']+)'|(?<bare>[^\s:="'#-][^:=]*?))\s*[:=]/;
const IS_CALL = /;$|^(?:return|await|else|new)\b/;
const SECTION = /^\[+\s*(?<name>[^\]]+?)\s*\]/;
const HEADING = /^#{1,6} +(?<name>.*\S)/;

/** The name that a block defines, judged by its first line. */
export function nameOf(block: Block, tokens: readonly Token[], line: string, language: Language): Name | undefined {
  const { column } = tokens[block.first]!;
  const header = line.slice(column, column + 300);
  if (language.family === 'text') return named('value', block.indent < 0 ? HEADING.exec(header) : null);
  if (language.data) return named('value', (block.indent < 0 ? SECTION : KEY).exec(header));
  if (language.family === 'python' && tokens[block.first]!.depth > 0) return undefined;
  for (const [role, pattern] of CODE_RULES) {
    const match = pattern.exec(header);
    if (match) return named(role, match);
  }
  if (NOT_A_NAME.test(tokens[block.first]!.text) && !/^(?:async|synchronized)\s+\*?\w/.test(header)) return undefined;
  const callable = language.indented ? null : CALLABLE.exec(header);
  if (callable && !NOT_A_NAME.test(callable.groups!.name!) && hasBody(block, tokens))
    return named('definition', callable);
  return named('value', ASSIGNED.exec(header) ?? (/^["']/.test(header) ? KEY.exec(header) : null));
}

/** A quick test on one line, to spare parsing the many files that only use a name. */
export function mayDefine(line: string, name: string): boolean {
  const header = line.trim().slice(0, 300);
  const names = (pattern: RegExp): boolean => pattern.exec(header)?.groups?.name === name;
  return (
    CODE_RULES.some(([, pattern]) => names(pattern)) || names(ASSIGNED) || (names(CALLABLE) && !IS_CALL.test(header))
  );
}

function named(role: Name['role'], match: RegExpExecArray | null): Name | undefined {
  if (!match?.groups) return undefined;
  const { owner, name, single, bare } = match.groups;
  return { role, name: [owner, name ?? single ?? bare].filter(Boolean).join('.') };
}

/** Tells the definition `run(a) { ... }` from the call `run(a)`. */
function hasBody({ first, last }: Block, tokens: readonly Token[]): boolean {
  const end = tokens[last]!.text === ',' || tokens[last]!.text === ';' ? last - 1 : last;
  return tokens[end]!.text === '}' && tokens[end]!.pair > first;
}
