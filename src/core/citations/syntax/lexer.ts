import type { Language } from './languages.js';

export interface Token {
  text: string;
  /** A string is a run of `string` tokens, at least one a line, so that a range of lines may cut through it. */
  kind: 'word' | 'string' | 'mark';
  line: number;
  column: number;
  /** How many pairs of brackets enclose it. */
  depth: number;
  /** The index of the matching bracket, or -1. */
  pair: number;
  /** It continues a string or statement that began earlier, even when it is the first on its line. */
  attached: boolean;
}

interface Lexed {
  tokens: Token[];
  /** The text of comments and docstrings by line number, without markers or white space. */
  prose: Map<number, string>;
}

const OPERATOR = String.raw`[=!]==?|=>|->|<-(?=\s)|::|:=|\.\.\.?|\+\+|--|(?:&&|\|\||\?\?|\*\*|//|<<|[-+*/%&|^<>])=?|\S`;
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[^]|\$(?!\{))[^`\\$]*)*(?:`|\$\{)/y;
const REGEX_LITERAL = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,1000}\/[a-z]*/y;
const BEFORE_REGEX = /^(?:[(,=:[!&|?{;]|&&|\|\||\?\?|=>|return|case)$/;
const STRING_LINES = /[^\n]*\n|[^\n]+|(?<![^\n])$/g;
/** Python's formatters split and join adjacent strings at their spaces. */
const STRING_WORDS = /[ \n]|[^ \n]+|(?<![^\n])$/g;
const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

const patterns = new WeakMap<Language, RegExp>();

function patternOf(language: Language): RegExp {
  const { comment = '(?!)', string = '(?!)', word } = language;
  // In Rust, `?` and `.` are two operators.
  const chaining = language.family === 'rust' ? '' : String.raw`\?\.(?!\d)|`;
  const pattern =
    patterns.get(language) ?? new RegExp(`(\\n)|(${comment})|(${string})|(${word})|${chaining}${OPERATOR}`, 'gu');
  patterns.set(language, pattern);
  return pattern;
}

class Lexer implements Lexed {
  readonly tokens: Token[] = [];
  readonly prose = new Map<number, string>();
  private readonly pattern: RegExp;
  /** Indexes of the brackets that are still open. */
  private readonly open: number[] = [];
  /** Those of them that opened an expression in a template. */
  private readonly inTemplate = new Set<number>();
  private line = 1;
  private lineStart = 0;
  private attached = false;

  constructor(
    private readonly text: string,
    private readonly language: Language,
  ) {
    this.pattern = patternOf(language);
    this.pattern.lastIndex = 0;
    for (let match = this.pattern.exec(text); match; match = this.pattern.exec(text)) {
      if (match[1]) this.startLine(match.index + 1);
      else if (match[2]) this.addProse(match[2].replace(/^\s*[/*#!-]+|\*+\/$/gm, ''), match.index, match[2]);
      else if (match[3]) this.addQuoted(match[3], match.index);
      else if (match[4]) this.add('word', match[4], match.index);
      else this.addMark(match[0], match.index);
    }
    this.setDepths();
  }

  private startLine(offset: number): void {
    this.line++;
    this.lineStart = offset;
  }

  private add(kind: Token['kind'], text: string, offset: number): void {
    const { line, attached } = this;
    this.tokens.push({ text, kind, line, column: offset - this.lineStart, depth: 0, pair: -1, attached });
    this.attached = false;
  }

  private addProse(words: string, offset: number, written: string): void {
    const first = this.line;
    for (let at = written.indexOf('\n'); at >= 0; at = written.indexOf('\n', at + 1)) this.startLine(offset + at + 1);
    words.split('\n').forEach((part, index) => {
      const line = first + index;
      this.prose.set(line, (this.prose.get(line) ?? '') + part.replace(/\s+/g, ''));
    });
  }

  private addQuoted(written: string, offset: number): void {
    const [opening = '', prefix = '', quote = ''] = /^(\w*#*)("""(?=[^]{3})|'''(?=[^]{3})|.)/.exec(written) ?? [];
    const body = written.slice(opening.length, written.lastIndexOf(quote));
    if (this.startsDocstring(quote)) {
      this.add('mark', '"""', offset);
      this.addProse(body, offset + opening.length, body);
      this.attached = true;
      return this.add('mark', '"""', offset + written.length);
    }
    const unescaped = this.language.family === 'yaml' && quote === "'" ? body.replaceAll("''", "'") : body;
    const text = /f/i.test(prefix)
      ? unescaped.replace(/\{[^{}]*\}/g, (field) => field.replaceAll("'", '"'))
      : unescaped;
    const content = text.replace(/\\([^])/g, (escape, char: string) => (`'"`.includes(char) ? char : escape));
    const kind = this.language.quoteMatters?.test(content) ? quote : '"';
    const idle = content.includes('{') ? /u/g : /[uf]/g;
    this.addString([...prefix.toLowerCase().replace(idle, '')].sort().join('') + kind, content, offset);
  }

  private startsDocstring(quote: string): boolean {
    if (this.language.family !== 'python' || quote.length < 3 || this.open.length > 0) return false;
    return this.tokens.at(-1)?.line !== this.line && !this.attached;
  }

  private addString(label: string, content: string, offset: number): void {
    for (const piece of content.match(this.language.family === 'python' ? STRING_WORDS : STRING_LINES) ?? []) {
      this.add('string', label + piece, offset);
      if (piece.endsWith('\n')) this.startLine(offset);
      this.attached = true;
    }
    this.attached = false;
  }

  private addMark(text: string, offset: number): void {
    if (this.language.family === 'script') {
      if (text === '`' && this.addTemplateText(offset)) return;
      if (text[0] === '/' && this.addRegex(offset)) return;
    }
    if (text === '\\' && this.text[offset + 1] === '\n') {
      this.attached = true;
      return;
    }
    this.add('mark', text, offset);
    if (text === '(' || text === '[' || text === '{') this.open.push(this.tokens.length - 1);
    else if (text in OPENERS && this.inTemplate.has(this.close(text))) this.addTemplateText(offset);
  }

  /** A bracket without a partner, as in a file that is being edited, must not disturb the rest. */
  private close(text: string): number {
    const floor = Math.max(0, this.open.length - 3);
    for (let level = this.open.length - 1; level >= floor; level--) {
      const index = this.open[level]!;
      if (this.tokens[index]!.text !== OPENERS[text]) continue;
      this.open.length = level;
      this.tokens[index]!.pair = this.tokens.length - 1;
      return (this.tokens.at(-1)!.pair = index);
    }
    return -1;
  }

  private scan(pattern: RegExp, offset: number): string | undefined {
    pattern.lastIndex = offset;
    const found = pattern.exec(this.text)?.[0];
    if (found) this.pattern.lastIndex = pattern.lastIndex;
    return found;
  }

  private addTemplateText(offset: number): boolean {
    const found = this.scan(TEMPLATE_TEXT, offset + 1);
    if (!found) return false;
    this.addString('`', found, offset);
    if (found.endsWith('{')) {
      this.inTemplate.add(this.tokens.length);
      this.addMark('{', offset);
    }
    return true;
  }

  private addRegex(offset: number): boolean {
    const found = BEFORE_REGEX.test(this.tokens.at(-1)?.text ?? ';') && this.scan(REGEX_LITERAL, offset);
    if (found) this.add('string', found, offset);
    return Boolean(found);
  }

  private setDepths(): void {
    let depth = 0;
    this.tokens.forEach((token, index) => {
      if (token.pair >= 0 && token.pair < index) depth--;
      token.depth = depth;
      if (token.pair > index) depth++;
    });
  }
}

/** Splits text with `\n` line ends into tokens. Any text is accepted. */
export function lex(text: string, language: Language): Lexed {
  const { tokens, prose } = new Lexer(text, language);
  return { tokens, prose };
}

export const isCloser = (token: Token | undefined): boolean => token?.kind === 'mark' && token.text in OPENERS;
