import { hashText, RunHashes } from './hash.js';
import { lastWord } from './mentions.js';
import { languageOf, type Language } from './syntax/languages.js';
import { lex, type Token } from './syntax/lexer.js';
import { nameOf, type Name } from './syntax/names.js';
import { LAYOUT, normalize, type Term } from './syntax/normalize.js';
import { outline, type Block } from './syntax/outline.js';

/** Line numbers from 1, both included. */
export interface Lines {
  start: number;
  end: number;
}

/** Indexes of terms, both included. */
export interface Run {
  from: number;
  to: number;
}

/** The first index in `0..length` that passes a test which fails for a while and then holds. */
function firstWhere(length: number, test: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A text with `\n` line ends, parsed as far as citations need. */
export class Source {
  readonly language: Language;
  readonly lines: string[];
  readonly tokens: Token[];
  readonly blocks: Block[];
  private normalized: Term[] | undefined;
  private hashed: RunHashes | undefined;
  private readonly prose: Map<number, string>;
  private readonly names = new Map<Block, Name | undefined>();

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.language = languageOf(path);
    this.lines = text.replace(/\n$/, '').split('\n');
    ({ tokens: this.tokens, prose: this.prose } = lex(text, this.language));
    this.blocks = outline(this.tokens, this.lines, this.language);
  }

  /** Made on first use, since looking for a name needs only the blocks. */
  get terms(): Term[] {
    return (this.normalized ??= normalize(this.tokens, this.blocks, this.language));
  }

  get hashes(): RunHashes {
    return (this.hashed ??= new RunHashes(this.terms.map((term) => hashText(term.text))));
  }

  textOf({ start, end }: Lines): string {
    return this.lines.slice(start - 1, end).join('\n');
  }

  /** The comments on these lines, without their markers and white space. */
  proseOf({ start, end }: Lines): string {
    let prose = '';
    for (let line = start; line <= end; line++) prose += this.prose.get(line) ?? '';
    return prose;
  }

  /** The terms on these lines, less a comma at the end, which comes and goes with the next item. */
  runOf({ start, end }: Lines): Run | undefined {
    const { terms } = this;
    let from = firstWhere(terms.length, (index) => terms[index]!.line >= start);
    let to = firstWhere(terms.length, (index) => terms[index]!.line > end) - 1;
    if (terms[from]?.text.startsWith(LAYOUT)) from++;
    if (to > from && terms[to]!.text === ',') to--;
    return from <= to ? { from, to } : undefined;
  }

  linesOf({ from, to }: Run): Lines {
    return { start: this.terms[from]!.line, end: this.terms[to]!.endLine };
  }

  /** A block's lines, with its decorators. */
  extentOf(block: Block): Lines {
    return { start: this.tokens[block.decorated]!.line, end: this.tokens[block.last]!.line };
  }

  /** The blocks that start within a run, outer ones first. */
  blocksIn({ from, to }: Run): Block[] {
    return this.blocks.slice(this.blockAfter(this.terms[from]!.token - 1), this.blockAfter(this.terms[to]!.token));
  }

  /** The blocks that started earlier and hold this term, outer ones first. */
  blocksAround(term: number): Block[] {
    const { token } = this.terms[term]!;
    const around: Block[] = [];
    for (let block = this.blocks[this.blockAfter(token - 1) - 1]; block; block = block.parent) {
      if (block.last >= token) around.push(block);
    }
    return around.reverse();
  }

  nameOf(block: Block): Name | undefined {
    if (!this.names.has(block)) {
      const line = this.lines[this.tokens[block.first]!.line - 1] ?? '';
      this.names.set(block, nameOf(block, this.tokens, line, this.language));
    }
    return this.names.get(block);
  }

  /** The names that lead to a block, as in `Server.start`. */
  qualifiedName(block: Block): string {
    const names: string[] = [];
    for (let outer: Block | undefined = block; outer; outer = outer.parent) names.push(this.nameOf(outer)?.name ?? '');
    return names.filter(Boolean).reverse().join('.');
  }

  /** The blocks whose name, or the end of whose qualified name, is `symbol`. */
  blocksNamed(symbol: string): Block[] {
    const word = lastWord(symbol);
    return this.blocks.filter((block) => {
      if (!this.lines[this.tokens[block.first]!.line - 1]?.includes(word)) return false;
      const role = this.nameOf(block)?.role;
      return role !== undefined && role !== 'scope' && `.${this.qualifiedName(block)}`.endsWith(`.${symbol}`);
    });
  }

  /** The blocks that have exactly this qualified name. */
  blocksCalled(name: string): Block[] {
    return this.blocksNamed(name).filter((block) => this.qualifiedName(block) === name);
  }

  private blockAfter(token: number): number {
    return firstWhere(this.blocks.length, (index) => this.blocks[index]!.first > token);
  }
}
