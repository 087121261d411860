import { posix } from 'node:path';
import { codeOf, messageOf } from '../errors.js';
import type { Anchor, Print, Verdict } from './anchor.js';
import { shortDiff } from './diff.js';
import { DISTINCTIVE, findMatch, isSameFile, type Match } from './match.js';
import { digestOf } from './print.js';
import { findSuccessor, landmarksOf, type Successor } from './resemble.js';
import type { Lines, Source } from './source.js';
import type { TreeFile } from './tree-file.js';
import type { WorkTree } from './work-tree.js';

const MAX_FILES_PARSED = 12;
/** How alike code must be to count as an edit of the cited code when nothing else identifies it. */
const ALIKE = { sameFile: 0.4, otherFile: 0.6, sameName: 0.25, surely: 0.75 };

type Printed = Anchor & { print: Print };
type Place = Lines & { source: Source };

/** Checks a citation against the work tree. `lastSeen` is the file in which an earlier check found it. */
export async function locate(anchor: Anchor, tree: WorkTree, lastSeen?: string): Promise<Verdict> {
  try {
    return await (anchor.print
      ? locateCode({ ...anchor, print: anchor.print }, tree, lastSeen)
      : locateByBytes(anchor, tree));
  } catch (error) {
    // One file that cannot be read must neither fail a recall nor pass as valid.
    if (codeOf(error) !== 'unavailable') throw error;
    return { ...verdictOn(anchor, 'changed'), diff: `It could not be checked. ${messageOf(error)}` };
  }
}

async function locateCode(anchor: Printed, tree: WorkTree, lastSeen: string | undefined): Promise<Verdict> {
  const { print } = anchor;
  const file = tree.file(anchor.path);
  if (file && !file.isText)
    return { ...verdictOn(anchor, 'changed'), diff: 'The file is now binary or too large to check.' };

  if (file && file.masked.digest === anchor.file?.digest) return verdictOn(anchor, 'valid');

  const source = file?.source;
  const match = source && matchIn(source, anchor);
  if (source && match) return report(anchor, tree, { ...match, source }, match.intact);
  const successor = source && findSuccessor(source, anchor, print);
  const edited = source && successor && { ...successor, source };
  if (edited && (edited.identified || anchor.start === undefined)) return report(anchor, tree, edited, false);

  const others = file && !travels(print) ? [] : await candidates(anchor, tree, lastSeen);
  // The code itself has all of its landmarks, but for one that was cut short or is in a comment since reworded.
  const landmarks = others.length > 0 ? landmarksOf(anchor.code ?? '') : [];
  for (const { source } of others.filter((other) => landmarks.filter((word) => !other.holds(word)).length <= 1)) {
    const moved = matchIn(source, anchor);
    const place = moved && { ...moved, source };
    if (place && (isRenamed(anchor, source, file) || !(await wasThere(anchor, tree, place, true)))) {
      return report(anchor, tree, place, place.intact);
    }
  }
  const successors = edited && edited.likeness >= ALIKE.surely ? [] : successorsIn(others, anchor);
  if (edited && edited.likeness >= ALIKE.sameFile) successors.push(edited);
  for (const place of successors.sort((a, b) => b.likeness - a.likeness).slice(0, 3)) {
    if (!(await wasThere(anchor, tree, place, false))) return report(anchor, tree, place, false);
  }
  return verdictOn(anchor, 'gone');
}

/** Whether finding this code in another file says that it moved, although its own file is still there. */
const travels = (print: Print): boolean => print.standalone || print.length >= DISTINCTIVE;

const isRenamed = ({ path, print }: Printed, source: Source, original: TreeFile | undefined): boolean =>
  !original &&
  print.standalone &&
  print.length >= 2 * DISTINCTIVE &&
  posix.basename(path) === posix.basename(source.path);

function matchIn(source: Source, { print, start, code }: Printed): Match | undefined {
  if (start !== undefined) return findMatch(source, print, start, code);
  return isSameFile(source, print, code) ? { start: 1, end: source.lines.length, intact: true } : undefined;
}

async function candidates(anchor: Printed, tree: WorkTree, lastSeen: string | undefined): Promise<TreeFile[]> {
  const landmarks = landmarksOf(anchor.code ?? '');
  const name = anchor.print.standalone ? anchor.print.name?.split('.').at(-1) : undefined;
  const parts = new Set(anchor.path.split('/'));
  const relatives = new Set(await tree.relativesOf(anchor));
  const last = lastSeen !== undefined && lastSeen !== anchor.path && tree.readable(lastSeen);
  if (last) relatives.add(last);
  return [...relatives]
    .flatMap((file) => {
      const named = name !== undefined && file.holds(name) && file.mayDefine(name);
      const needed = Math.ceil(landmarks.length * (named ? 0.25 : 0.6));
      let allowed = landmarks.length - needed;
      const enough = file.isText && landmarks.every((word) => file.holds(word) || allowed-- > 0);
      // A long file holds many words by chance, but seldom close together.
      const together = enough ? file.mostTogether(landmarks, 2 * (anchor.code?.length ?? 0) + 200) : -1;
      if (together < needed) return [];
      const held = together + Number(named);
      const sameName = Number(posix.basename(file.path) === posix.basename(anchor.path));
      return { file, held, nearness: 10 * sameName + file.path.split('/').filter((part) => parts.has(part)).length };
    })
    .sort((a, b) => b.held - a.held || b.nearness - a.nearness)
    .slice(0, MAX_FILES_PARSED)
    .map(({ file }) => file);
}

function successorsIn(files: TreeFile[], anchor: Printed): (Successor & Place)[] {
  return files.slice(0, 4).flatMap(({ source }) => {
    const successor = findSuccessor(source, anchor, anchor.print);
    const sameName = successor?.identified || posix.basename(source.path) === posix.basename(anchor.path);
    return successor && successor.likeness >= (sameName ? ALIKE.sameName : ALIKE.otherFile)
      ? { ...successor, source }
      : [];
  });
}

/** Whether a place held this code already when the citation was made, which makes it a look-alike. */
async function wasThere(anchor: Printed, tree: WorkTree, place: Place, exact: boolean): Promise<boolean> {
  const earlier = anchor.commit && (await tree.textAt(anchor.commit, place.source.path));
  if (!earlier) return false;
  const { text } = earlier;
  const offset = text.indexOf(place.source.textOf(place));
  if (exact) return offset >= 0 || matchIn(earlier.source, anchor) !== undefined;
  if (offset < 0 || place.source.path !== anchor.path) return offset >= 0;
  const start = text.slice(0, offset).split('\n').length;
  const shared = Math.min(start + place.end - place.start, anchor.end!) - Math.max(start, anchor.start!) + 1;
  return shared < (anchor.end! - anchor.start! + 1) / 3;
}

function verdictOn(anchor: Anchor, state: Verdict['state'], now?: Lines & { path: string }): Verdict {
  const { path, start = 1, end = anchor.file?.lines ?? start } = now ?? anchor;
  return {
    state,
    path,
    start,
    end,
    ...(anchor.symbol !== undefined && { symbol: anchor.symbol }),
    ...(anchor.start === undefined && { wholeFile: true }),
    ...(anchor.auto && { auto: true }),
    ...(path !== anchor.path && { movedFrom: anchor.path }),
  };
}

async function report(anchor: Printed, tree: WorkTree, place: Place, intact: boolean): Promise<Verdict> {
  const { source, start, end } = place;
  const verdict = verdictOn(anchor, intact ? 'valid' : 'changed', { path: source.path, start, end });
  return intact ? verdict : { ...verdict, diff: await describeChange(anchor, tree, place) };
}

async function describeChange(anchor: Printed, tree: WorkTree, place: Place): Promise<string> {
  const now = place.source.textOf(place);
  const code = anchor.code ?? '';
  if (!anchor.cut) return shortDiff(code, now) || 'The same lines now stand under another key, decorator or block.';
  const earlier = anchor.commit && (await tree.textAt(anchor.commit, anchor.path))?.source;
  const match = earlier && matchIn(earlier, anchor);
  if (earlier && match) return shortDiff(earlier.textOf(match), now);
  const kept = code.split('\n').slice(0, -1);
  const top = now.split('\n', kept.length).join('\n');
  return (
    shortDiff(kept.join('\n'), top) || `The change is past the first ${kept.length} lines, which are all that was kept.`
  );
}

/** A binary file, or a citation from another tool that says only where the code is. */
async function locateByBytes(anchor: Anchor, tree: WorkTree): Promise<Verdict> {
  const isSame = (file: TreeFile): boolean => !file.isTooLarge && digestOf(file.bytes) === anchor.bytes;
  const file = tree.file(anchor.path);
  if (file && isSame(file)) return verdictOn(anchor, 'valid');
  if (file) {
    const diff = anchor.bytes
      ? 'The file has other contents.'
      : 'The cited code was never recorded, so it cannot be compared.';
    return { ...verdictOn(anchor, 'changed'), diff };
  }
  const moved = anchor.bytes && (await tree.relativesOf(anchor)).find(isSame);
  return moved ? verdictOn(anchor, 'valid', { path: moved.path, start: 1, end: 1 }) : verdictOn(anchor, 'gone');
}
