import type { Anchor, Print } from './anchor.js';
import { likenessOf, mostAlike, wordsOf } from './likeness.js';
import { DISTINCTIVE } from './match.js';
import { nameHashOf, NEIGHBOURS, scopeOf } from './print.js';
import type { Lines, Source } from './source.js';
import type { Block } from './syntax/outline.js';

/** What cited code has probably turned into. */
export interface Successor extends Lines {
  /** From 0 to 1. */
  likeness: number;
  /** It has the cited code's name, or its place between the same neighbours. */
  identified: boolean;
}

const MOST_COMPARED = 50;

function placesOf(blocks: Block[], source: Source, anchor: Anchor, print: Print): Lines[] {
  // Of several with one name, such as the keys of list items, a survivor may be another one.
  if (!print.standalone && (blocks.length > 1 || print.copiesInScope > 1)) return [];
  const length = anchor.end! - anchor.start!;
  return blocks
    .map((block) => source.extentOf(block))
    .flatMap((lines) => {
      const start = Math.max(1, lines.start - print.above.lines);
      const asLong = { start, end: Math.min(start + length, source.lines.length) };
      // The cited lines may have been only the top of the block, or the block and what followed it.
      if (!print.closed) return [asLong];
      return [{ start, end: lines.end }, ...(asLong.end > lines.end && !anchor.symbol ? [asLong] : [])];
    });
}

/** What stands between the cited code's former neighbours. */
function gaps(source: Source, print: Print): Lines[] {
  const { hashes, terms } = source;
  // Near either end of a file there were fewer neighbours.
  const fewer = Array.from({ length: Math.min(NEIGHBOURS, terms.length + 1) }, (_, count) => count);
  const starts = [
    ...fewer.filter((count) => hashes.of(0, count) === print.before[1]),
    ...hashes.find(print.before[1], NEIGHBOURS).map((at) => at + NEIGHBOURS),
  ];
  const ends = [
    ...hashes.find(print.after[1], NEIGHBOURS),
    ...fewer.map((count) => terms.length - count).filter((at) => hashes.of(at, NEIGHBOURS) === print.after[1]),
  ];
  return starts.flatMap((from) => {
    const to = (ends.find((end) => end >= from) ?? 0) - 1;
    const fits = to >= from && to - from < 3 * print.length + 20 && scopeOf(source, from) === print.scope;
    return fits ? [source.linesOf({ from, to })] : [];
  });
}

const definitionsAt = (source: Source, { start, end }: Lines): Lines[] =>
  source.blocks.flatMap((block) => {
    const lines = source.extentOf(block);
    return lines.start <= end && lines.end >= start && source.nameOf(block) ? lines : [];
  });

function likest(source: Source, code: string, places: Lines[], identified = false): Successor | undefined {
  return places
    .slice(0, MOST_COMPARED)
    .map((lines) => ({ ...lines, likeness: likenessOf(source, lines, code), identified }))
    .sort((a, b) => b.likeness - a.likeness)[0];
}

/** Whether the middle of these lines is in a definition that stood beside the cited code all along. */
function isOtherDefinition(source: Source, { start, end }: Lines, print: Print): boolean {
  const run = print.otherNames.length > 0 && source.runOf({ start: (start + end) >> 1, end: source.lines.length });
  if (!run) return false;
  const blocks = [...source.blocksAround(run.from), ...source.blocksIn({ from: run.from, to: run.from })];
  return blocks.some((block) => source.nameOf(block) && print.otherNames.includes(nameHashOf(source, block)));
}

function byName(source: Source, anchor: Anchor, print: Print): Successor | undefined {
  if (print.name === undefined) return undefined;
  const code = anchor.code ?? '';
  const named = likest(source, code, placesOf(source.blocksCalled(print.name), source, anchor, print), true);
  if (named || !print.standalone) return named;
  // Its class may have been renamed, or it may have moved to another.
  const places = placesOf(source.blocksNamed(print.name.split('.').at(-1)!), source, anchor, print);
  const rehomed = likest(
    source,
    code,
    places.filter((lines) => !isOtherDefinition(source, lines, print)),
  );
  return rehomed && rehomed.likeness >= 0.5 ? rehomed : undefined;
}

function byNeighbours(source: Source, code: string, print: Print): Successor | undefined {
  // Another function in the place of one that has moved away is not its successor.
  const mayHaveMoved = print.length >= DISTINCTIVE || (print.standalone && print.closed);
  const between = print.length > 0 ? likest(source, code, gaps(source, print), !mayHaveMoved) : undefined;
  return between && (between.identified || between.likeness >= 0.4) ? between : undefined;
}

function byWording(source: Source, code: string, print: Print): Successor | undefined {
  const needsScope =
    print.length > 0 && (source.language.data || (!print.standalone && print.length < 2 * DISTINCTIVE));
  const inScope = ({ start }: Lines): boolean => {
    const run = source.runOf({ start, end: source.lines.length });
    return run !== undefined && scopeOf(source, run.from) === print.scope;
  };
  const alike = mostAlike(
    source,
    code,
    (lines) => (!needsScope || inScope(lines)) && !isOtherDefinition(source, lines, print),
  );
  // A copy that was there all along is not what the code became.
  if (!alike || (alike.likeness === 1 && print.copies > 1)) return undefined;
  const definitions = print.standalone && print.closed ? definitionsAt(source, alike) : [];
  const renamed = likest(
    source,
    code,
    definitions.filter((lines) => !isOtherDefinition(source, lines, print)),
  );
  return renamed && renamed.likeness >= alike.likeness - 0.15 ? renamed : { ...alike, identified: false };
}

/** Looks in one file for an edited form of cited code. */
export function findSuccessor(source: Source, anchor: Anchor, print: Print): Successor | undefined {
  const code = anchor.code ?? '';
  if (anchor.start === undefined) return likest(source, code, [{ start: 1, end: source.lines.length }]);
  return byName(source, anchor, print) ?? byNeighbours(source, code, print) ?? byWording(source, code, print);
}

/** The longest words of the code. A file that holds the code holds them all, however it is formatted. */
export function landmarksOf(code: string): string[] {
  const words = new Set(wordsOf(code).filter((word) => !/^(?:\d|REDACTED$)/.test(word)));
  return [...words].sort((a, b) => b.length - a.length).slice(0, 8);
}
