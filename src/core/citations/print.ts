import { hash as hashData } from 'node:crypto';
import { MAX_OTHER_NAMES, MAX_SYMBOL_LENGTH, type Margin, type Print } from './anchor.js';
import { hashText } from './hash.js';
import type { Lines, Run, Source } from './source.js';
import type { Block } from './syntax/outline.js';

/** How many terms on each side tell two copies of the same code apart. */
export const NEIGHBOURS = 6;

export const digestOf = (data: string | Uint8Array): string => hashData('sha256', data, 'base64url').slice(0, 22);

const textsOf = (source: Source, { from, to }: Run): string[] =>
  source.terms.slice(from, to + 1).map(({ text }) => text);

/** Every run of a file that has exactly these terms. */
export function copiesOf(source: Source, { hash, length, digest }: Pick<Print, 'hash' | 'length' | 'digest'>): Run[] {
  const runs = source.hashes.find(hash, length).map((from) => ({ from, to: from + length - 1 }));
  // In a file that repeats itself, the first copies vouch for the rest.
  return runs.filter((run, index) => index >= 20 || digestOf(textsOf(source, run).join('\0')) === digest);
}

export function scopeOf(source: Source, term: number): number {
  const names = source.blocksAround(term).map((block) => source.nameOf(block)?.name);
  return hashText(names.filter(Boolean).join('.'));
}

/** Where indentation has meaning: the loops, conditions and list items between a term and the name above it. */
function nestingOf(source: Source, term: number): number {
  const around = source.language.indented ? source.blocksAround(term) : [];
  const inner = around.slice(around.findLastIndex((block) => source.nameOf(block)) + 1);
  const heads = inner.map((block) => source.tokens[block.first]!).filter(({ depth }) => depth === 0);
  return hashText(
    heads
      .map(({ text }) => (/^(?:if|elif|else|for|while|with|try|except|finally|case|-)$/.test(text) ? text : ''))
      .join(''),
  );
}

function decoratorsOf(source: Source, run: Run): number {
  const block = source.blocksIn(run)[0];
  if (!block || block.decorated === block.first || block.first !== source.terms[run.from]!.token) return 0;
  const above = source.runOf({ start: source.extentOf(block).start, end: source.tokens[block.first]!.line - 1 });
  return above ? source.hashes.of(above.from, above.to - above.from + 1) : 0;
}

/** The last line of the statements that start in a run. */
export const reachOf = (source: Source, run: Run): number =>
  source.blocksIn(run).reduce((line, block) => Math.max(line, source.extentOf(block).end), 0);

function isClosed(source: Source, run: Run): boolean {
  return reachOf(source, run) <= source.linesOf(run).end;
}

/** What surrounds a run. An edit at the edge of cited code shows here and not in its terms. */
export function settingOf(
  source: Source,
  run: Run,
): Pick<Print, 'decorators' | 'scope' | 'nesting' | 'before' | 'after' | 'closed'> {
  const { hashes } = source;
  return {
    decorators: decoratorsOf(source, run),
    scope: scopeOf(source, run.from),
    nesting: nestingOf(source, run.from),
    before: [hashes.of(run.from - 1, 1), hashes.of(run.from - NEIGHBOURS, NEIGHBOURS)],
    after: [hashes.of(run.to + 1, 1), hashes.of(run.to + 1, NEIGHBOURS)],
    closed: isClosed(source, run),
  };
}

/** On how many sides a run has the neighbours that the cited code had. */
export const sharedNeighbours = (
  { hashes }: Source,
  run: Run,
  { before, after }: Pick<Print, 'before' | 'after'>,
): number =>
  Number(hashes.of(run.from - NEIGHBOURS, NEIGHBOURS) === before[1]) +
  Number(hashes.of(run.to + 1, NEIGHBOURS) === after[1]);

/** The named block that a run is, or starts with. */
function subjectOf(source: Source, run: Run): Block | undefined {
  const blocks = source.blocksIn(run);
  const first = blocks[0];
  if (!first || source.tokens[first.first]!.line !== source.terms[run.from]!.line) return undefined;
  return blocks.find((block) => block.decorated === first.decorated && source.nameOf(block));
}

export const nameHashOf = (source: Source, block: Block): number => hashText(source.qualifiedName(block)) & 0xffff;

function identityOf(source: Source, run: Run): Pick<Print, 'name' | 'standalone' | 'otherNames'> {
  const subject = subjectOf(source, run);
  const name = subject && source.qualifiedName(subject);
  if (!subject || !name || name.length > MAX_SYMBOL_LENGTH) return { standalone: false, otherNames: [] };
  const { role } = source.nameOf(subject)!;
  const standalone = !source.language.data && (role !== 'value' || !subject.parent);
  const isPeer = (block: Block): boolean =>
    (block.last < subject.first || block.first > source.terms[run.to]!.token) &&
    (block.parent === subject.parent || (standalone && block.level <= 2)) &&
    source.nameOf(block)?.role === role;
  const peers = source.blocks
    .filter(isPeer)
    .sort((a, b) => Math.abs(a.first - subject.first) - Math.abs(b.first - subject.first))
    .slice(0, MAX_OTHER_NAMES);
  return { name, standalone, otherNames: peers.map((block) => nameHashOf(source, block)) };
}

const marginOf = (source: Source, lines: Lines): Margin => ({
  lines: lines.end - lines.start + 1,
  prose: hashText(source.proseOf(lines)),
});

export function printOf(source: Source, lines: Lines): Print {
  const run = source.runOf(lines);
  if (!run) return proseOnlyPrint(source, lines);
  const code = source.linesOf(run);
  const length = run.to - run.from + 1;
  const terms = { length, hash: source.hashes.of(run.from, length), digest: digestOf(textsOf(source, run).join('\0')) };
  const setting = settingOf(source, run);
  const copies = copiesOf(source, terms).filter((copy) => standsAlone(source, copy, setting));
  return {
    ...terms,
    ...setting,
    ...identityOf(source, run),
    prose: hashText(source.proseOf({ start: code.start, end: Math.min(code.end, lines.end) })),
    above: marginOf(source, { start: lines.start, end: code.start - 1 }),
    below: marginOf(source, { start: code.end + 1, end: lines.end }),
    copies: copies.length,
    copiesAlike: copies.filter((copy) => sharedNeighbours(source, copy, setting) === 2).length,
    copiesAbove: copies.filter((copy) => copy.from < run.from).length,
    copiesInScope: copies.filter((copy) => scopeOf(source, copy.from) === setting.scope).length,
  };
}

/** Lines without code are known by their comments: `hash` holds the length of those. */
function proseOnlyPrint(source: Source, lines: Lines): Print {
  const prose = source.proseOf(lines);
  const none = { lines: 0, prose: 0 };
  return {
    ...{ length: 0, hash: prose.length, digest: digestOf(prose), prose: hashText(prose), above: none, below: none },
    ...{ decorators: 0, scope: 0, nesting: 0, before: [0, 0], after: [0, 0], closed: true },
    ...{ copies: 1, copiesInScope: 1, copiesAlike: 1, copiesAbove: 0, standalone: false, otherNames: [] },
  };
}

/**
 * Cited code filled its lines. A copy counts only if it still does, or if a formatter joined it to its neighbours:
 * `limit = 5` is not found in `limit = 5 * 60`.
 */
export function standsAlone(source: Source, run: Run, { before, after }: Pick<Print, 'before' | 'after'>): boolean {
  const { terms, tokens, hashes } = source;
  const parts = (term: number, edge: number, neighbour: number): boolean => {
    const other = terms[term];
    if (!other || other.line !== terms[edge]!.line || other.token === terms[edge]!.token) return true;
    const between = tokens[terms[edge]!.token + Math.sign(term - edge)]!;
    return between.text === ';' || (between.text === ',' && between.depth > 0) || hashes.of(term, 1) === neighbour;
  };
  return parts(run.from - 1, run.from, before[0]) && parts(run.to + 1, run.to, after[0]);
}
