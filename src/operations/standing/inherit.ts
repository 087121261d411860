import { type Anchor, unlessRefused, type Verdict } from '../../core/citations/anchor.js';
import type { Held } from '../../core/store/memories.js';
import type { Workspace } from '../workspace/workspace.js';
import { resultOf } from './assess.js';

/** Anchors to the code as it is now, wherever it went. What is gone, or can no longer be cited, is left out. */
export async function anchorAnew(workspace: Workspace, verdicts: readonly Verdict[]): Promise<Anchor[]> {
  if (verdicts.length === 0) return [];
  const { anchorTo, openTree } = await import('./tree.js');
  const tree = openTree(workspace);
  return verdicts.flatMap(({ state, path, start, end, symbol, wholeFile, auto }) => {
    const file = state === 'gone' ? undefined : tree.file(path);
    if (!file || file.isTooLarge) return [];
    const stillDefined = symbol !== undefined && file.isText && file.source.blocksNamed(symbol).length > 0;
    const part = wholeFile ? {} : { lines: { start, end }, symbol: stillDefined ? symbol : undefined };
    const anchor = unlessRefused(() => anchorTo(file, part));
    return anchor ? { ...anchor, auto } : [];
  });
}

/** A correction is about the same code, unless it says otherwise. A file that the old text merely named is left out. */
export async function inheritedPlaces(workspace: Workspace, held: Held): Promise<string[]> {
  const { citations } = await resultOf(workspace, held);
  const anchors = await anchorAnew(
    workspace,
    citations.filter(({ auto, wholeFile }) => !(auto && wholeFile)),
  );
  if (anchors.length === 0) return [];
  const { citePlace, openTree } = await import('./tree.js');
  const tree = openTree(workspace);
  return anchors.map(({ path, start, end, symbol }) => {
    const file = `${tree.root}/${path}`;
    const byName = `${file}#${symbol}`;
    // By now the name may have several definitions, or stand for other code than that which was followed.
    const named = symbol === undefined ? undefined : unlessRefused(() => citePlace(byName, tree));
    if (named && named.start! <= end! && named.end! >= start!) return byName;
    return start ? `${file}:${start}-${end}` : file;
  });
}
