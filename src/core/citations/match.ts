import type { Margin, Print } from './anchor.js';
import { hashText } from './hash.js';
import { copiesOf, digestOf, reachOf, scopeOf, settingOf, sharedNeighbours, standsAlone } from './print.js';
import { type Lines, type Run, Source } from './source.js';

export interface Match extends Lines {
  /** False when the terms are the same but their comments, decorators, nesting or continuation are not. */
  intact: boolean;
}

/** Code with fewer terms turns up in unrelated places by chance. */
export const DISTINCTIVE = 16;
/** In characters. */
const MOST_PROSE_COMPARED = 32 * 1024 * 1024;

/** Finds the cited code itself in a file, as opposed to other code that reads the same. */
export function findMatch(source: Source, print: Print, nearLine: number, code = ''): Match | undefined {
  if (print.length === 0) return findProse(source, print, nearLine);
  const copies = copiesOf(source, print)
    .filter((run) => standsAlone(source, run, print))
    .map((run, index, all) => {
      const neighbours = sharedNeighbours(source, run, print);
      const distance = Math.abs(
        all.length === print.copies ? index - print.copiesAbove : source.terms[run.from]!.line - nearLine,
      );
      return { run, neighbours, distance, inScope: scopeOf(source, run.from) === print.scope };
    })
    .sort((a, b) => Number(b.inScope) - Number(a.inScope) || b.neighbours - a.neighbours || a.distance - b.distance);
  const best = copies[0];
  if (!best) return undefined;

  const { run, neighbours, inScope } = best;
  // When one of several copies has gone, it was the cited one unless the surroundings say otherwise.
  const lostOne = inScope
    ? copies.filter((copy) => copy.inScope).length < print.copiesInScope
    : copies.length < print.copies;
  if (lostOne && (neighbours < 2 || copies.filter((copy) => copy.neighbours === 2).length < print.copiesAlike))
    return undefined;
  if (!inScope && !mayLeaveScope(source, print, neighbours)) return undefined;

  const setting = settingOf(source, run);
  const sameNesting = print.standalone || setting.nesting === print.nesting;
  const sameKeys = inScope || !source.language.data;
  const grown = print.closed && !setting.closed;
  const lines = withMargins(source, run, print, code);
  if (lines && sameNesting && sameKeys && !grown && setting.decorators === print.decorators)
    return { ...lines, intact: true };
  return { ...widened(source, run, print, setting.decorators !== print.decorators), intact: false };
}

function mayLeaveScope(source: Source, print: Print, neighbours: number): boolean {
  // If its name is still defined where it was, that definition is what the memory is about.
  if (print.name !== undefined && source.blocksCalled(print.name).length > 0) return false;
  return print.standalone || print.length >= DISTINCTIVE || neighbours > 0;
}

/** The run's lines with the comments that were cited along with it, if all comments still read the same. */
function withMargins(source: Source, run: Run, print: Print, citedCode: string): Lines | undefined {
  const code = source.linesOf(run);
  const end = Math.max(source.terms[run.to]!.line, code.end + Math.min(print.below.lines, 0));
  const prose = source.proseOf({ start: code.start, end });
  if (hashText(prose) !== print.prose && !keepsComments(prose, new Source(source.path, citedCode), print))
    return undefined;
  const above = fit(print.above, code.start - 1, (count) =>
    source.proseOf({ start: code.start - count, end: code.start - 1 }),
  );
  const below = fit(print.below, source.lines.length - end, (count) =>
    source.proseOf({ start: end + 1, end: end + count }),
  );
  return above === undefined || below === undefined ? undefined : { start: code.start - above, end: end + below };
}

/** A new comment takes nothing away from what was cited. */
function keepsComments(prose: string, cited: Source, print: Print): boolean {
  const inner = { start: 1 + print.above.lines, end: cited.lines.length - Math.max(print.below.lines, 0) };
  // Out of its file, or cut short, the code may not parse as it did.
  if (hashText(cited.proseOf(inner)) !== print.prose) return false;
  let at = 0;
  for (let line = inner.start; line <= inner.end && at >= 0; line++)
    at = prose.indexOf(cited.proseOf({ start: line, end: line }), at);
  return at >= 0;
}

/** How many lines a margin takes now that its comments may have been wrapped anew. */
function fit(margin: Margin, room: number, proseOf: (lines: number) => string): number | undefined {
  const before = Math.min(Math.max(margin.lines, 0), room);
  for (let step = 0; step <= Math.min(before + 4, 50); step++) {
    for (const lines of [before - step, before + step]) {
      if (lines >= 0 && lines <= room && hashText(proseOf(lines)) === margin.prose) return lines;
    }
  }
  return undefined;
}

/** The run's lines with whatever was attached to them. */
function widened(source: Source, run: Run, print: Print, redecorated: boolean): Lines {
  const code = source.linesOf(run);
  const first = source.blocksIn(run)[0];
  const start = Math.min(
    code.start - print.above.lines,
    redecorated && first ? source.extentOf(first).start : Infinity,
  );
  const end = Math.max(code.end + Math.max(print.below.lines, 0), print.closed ? reachOf(source, run) : 0);
  return { start: Math.min(Math.max(start, 1), code.start), end: Math.min(end, source.lines.length) };
}

/** Lines without code. Of the stretches of comments that are as long as the cited one, the nearest are compared first. */
function findProse(source: Source, { hash: length, digest }: Print, nearLine: number): Match | undefined {
  const startsByOffset = new Map<number, number>();
  const stretches: (Lines & { offset: number })[] = [];
  let prose = '';
  for (let end = 1; end <= source.lines.length; end++) {
    const own = source.proseOf({ start: end, end });
    if (!own) continue;
    startsByOffset.set(prose.length, end);
    const offset = (prose += own).length - length;
    const start = startsByOffset.get(offset);
    if (start) stretches.push({ start, end, offset });
  }
  const found = stretches
    .sort((a, b) => Math.abs(a.start - nearLine) - Math.abs(b.start - nearLine))
    .slice(0, MOST_PROSE_COMPARED / length)
    .find(({ offset }) => digestOf(prose.slice(offset, offset + length)) === digest);
  return found && { start: found.start, end: found.end, intact: true };
}

/** Whether a whole file still reads as it did. */
export function isSameFile(source: Source, print: Print, code = ''): boolean {
  const all = { start: 1, end: source.lines.length };
  const run = source.runOf(all);
  if (!run) return print.length === 0 && digestOf(source.proseOf(all)) === print.digest;
  if (run.to - run.from + 1 !== print.length || copiesOf(source, print).length === 0) return false;
  return withMargins(source, run, print, code) !== undefined;
}
