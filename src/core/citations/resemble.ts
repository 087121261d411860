import type { Anchor, Print } from './anchor.js';
import { likenessOf, mostAlike, wordsOf } from './likeness.js';
import { DISTINCTIVE } from './match.js';
import { NEIGHBOURS, scopeOf } from './print.js';
import type { Lines, Source } from './source.js';
import type { Block } from './syntax/outline.js';

/** What cited code has probably turned into. */
export interface Successor extends Lines {
  /** From 0 to 1. */
  likeness: number;
  /** It has the cited code's name, or its place between the same neighbours. */
  identified: boolean;
}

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

/** Looks in one file for an edited form of cited code. */
export function findSuccessor(source: Source, anchor: Anchor, print: Print): Successor | undefined {
  const code = anchor.code ?? '';
  const best = (places: Lines[]): Successor | undefined =>
    places
      .map((lines) => ({ ...lines, likeness: likenessOf(source, lines, code), identified: true }))
      .sort((a, b) => b.likeness - a.likeness)[0];
  const whole = { start: 1, end: source.lines.length };
  if (anchor.start === undefined) return { ...whole, likeness: likenessOf(source, whole, code), identified: false };

  const { name = '' } = print;
  const named = name ? best(placesOf(source.blocksCalled(name), source, anchor, print)) : undefined;
  if (named) return named;
  const rehomed =
    print.standalone && best(placesOf(source.blocksNamed(name.split('.').at(-1)!), source, anchor, print));
  if (rehomed && rehomed.likeness >= 0.5) return { ...rehomed, identified: false };
  const between = print.length > 0 ? best(gaps(source, print)) : undefined;
  // Another function in the place of one that has moved away is not its successor.
  const mayHaveMoved = print.length >= DISTINCTIVE || (print.standalone && print.closed);
  if (between && (!mayHaveMoved || between.likeness >= 0.4)) return { ...between, identified: !mayHaveMoved };
  const inScope = (start: number): boolean => {
    const run = source.runOf({ start, end: source.lines.length });
    return run !== undefined && scopeOf(source, run.from) === print.scope;
  };
  const needsScope = print.length > 0 && (source.language.data || (!print.standalone && print.length < 30));
  // A copy that was there all along is not what the code became.
  const alike = mostAlike(source, code, needsScope ? inScope : () => true);
  if (!alike || (alike.likeness === 1 && print.copies > 1)) return undefined;
  const renamed = print.standalone && print.closed ? best(definitionsAt(source, alike)) : undefined;
  return renamed && renamed.likeness >= alike.likeness - 0.15
    ? { ...renamed, identified: false }
    : { ...alike, identified: false };
}

/** The longest words of the code. A file that holds the code holds them all, however it is formatted. */
export function landmarksOf(code: string): string[] {
  const words = new Set(wordsOf(code).filter((word) => !/^(?:\d|REDACTED$)/.test(word)));
  return [...words].sort((a, b) => b.length - a.length).slice(0, 8);
}
