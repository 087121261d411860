import type { Language } from './languages.js';
import type { Token } from './lexer.js';

/** From the loosest to the tightest. Operators whose rank differs between languages are left out. */
const RANKS = [
  ',',
  '= += -= *= /= |= &= ||= &&= ??= => : return yield assert del raise throw import with while elif except case as for',
  '? if else lambda :=',
  '|| or ??',
  '&& and',
  'not',
  '== != === !== < > <= >= in is instanceof',
  '+ -',
  '* / % //',
  '**',
  '! ~ await typeof',
];
const RANK = new Map(RANKS.flatMap((names, rank) => names.split(' ').map((name) => [name, rank])));
const COMMA = 0;
const STATEMENT = 1;
const COMPARISON = RANK.get('==')!;
const UNKNOWN = RANK.get('not')! + 0.5;
const ATOM = RANKS.length;

const isMember = (token: Token | undefined): boolean => token?.text === '.' || token?.text === '?.';
const rankAt = (tokens: readonly Token[], index: number): number | undefined =>
  isMember(tokens[index - 1]) ? undefined : RANK.get(tokens[index]?.text ?? '');

/** Whether the `(` at `index` groups an expression, rather than calling what stands before it. */
export function isGrouping(tokens: readonly Token[], index: number, startsStatement: boolean): boolean {
  const previous = tokens[index - 1];
  if (!previous || startsStatement) return true;
  if (previous.text === '>') return isSpaced(tokens, index);
  // A macro, or a call after a non-null assertion.
  if (previous.text === '!' && tokens[index - 2]?.kind === 'word' && !isSpaced(tokens, index - 1)) return false;
  return rankAt(tokens, index - 1) !== undefined || /^(?:[([{;&|^]|\.\.\.|->|async)$/.test(previous.text);
}

/** Tells `a > (b)` from `f<T>(b)`. */
function isSpaced(tokens: readonly Token[], index: number): boolean {
  const [previous, token] = [tokens[index - 1]!, tokens[index]!];
  return previous.line !== token.line || previous.column + previous.text.length < token.column;
}

function loosestInside(tokens: readonly Token[], open: number): number {
  let loosest = ATOM;
  const markup = tokens[open + 1]?.text === '<' && tokens[tokens[open]!.pair - 1]?.text === '>';
  for (let index = open + 1; index < tokens[open]!.pair && !markup; index++) {
    const token = tokens[index]!;
    if (token.pair > index) index = token.pair;
    else if (token.kind === 'mark' && !isMember(token)) loosest = Math.min(loosest, rankAt(tokens, index) ?? UNKNOWN);
    else if (token.text === 'new') loosest = Math.min(loosest, ATOM - 1);
    else loosest = Math.min(loosest, rankAt(tokens, index) ?? ATOM);
  }
  return loosest;
}

/** How tightly the token at `index` would pull on an expression next to it. */
function pull(tokens: readonly Token[], index: number, side: 'left' | 'right'): number {
  const token = tokens[index];
  if (!token || token.text === ';') return -1;
  if (side === 'left' ? /^(?:[([{]|\.\.\.|->)$/.test(token.text) : /^[)\]{}]$/.test(token.text)) return COMMA;
  return rankAt(tokens, index) ?? ATOM - 0.5;
}

/** Whether the grouping parentheses that open at `open` can go without changing the order of evaluation. */
export function isRedundant(
  tokens: readonly Token[],
  open: number,
  language: Language,
  edges: { startsStatement: boolean; endsStatement: boolean },
): boolean {
  const close = tokens[open]!.pair;
  if (close === open + 1) return false;
  const inside = loosestInside(tokens, open);
  const left = edges.startsStatement ? -1 : pull(tokens, open - 1, 'left');
  const right = edges.endsStatement ? -1 : pull(tokens, close + 1, 'right');
  if (inside === COMMA) {
    const bare = language.family === 'python' && tokens[open]!.depth === 0;
    const target = tokens[open - 1]?.text === 'for' && tokens[close + 1]?.text === 'in';
    return target || (bare && left !== COMMA && right !== COMMA && Math.max(left, right) <= STATEMENT);
  }
  if (Math.max(left, right) <= STATEMENT) return !isComprehension(tokens, open);
  if (tokens[open - 1]?.text === '?' && tokens[close + 1]?.text === ':') return true;
  if (inside === UNKNOWN) return Math.max(left, right) < UNKNOWN;
  // Operators of one rank apply from the left, but comparisons chain, and conditionals and powers nest to the right.
  const leftToRight = inside !== COMPARISON && inside !== RANK.get('?') && inside !== RANK.get('**');
  return inside > left && (inside > right || (inside === right && leftToRight));
}

function isComprehension(tokens: readonly Token[], open: number): boolean {
  const { depth, pair } = tokens[open]!;
  for (let index = open + 1; index < pair; index = Math.max(index, tokens[index]!.pair) + 1) {
    if (tokens[index]!.text === 'for' && tokens[index]!.depth === depth + 1) return true;
  }
  return false;
}
