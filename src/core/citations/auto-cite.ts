import { type Anchor, unlessRefused } from './anchor.js';
import { anchorTo, definitionsOf, parseReference, type Reference } from './cite.js';
import { lastWord, type Mentions, type NameIndex } from './mentions.js';
import type { Source } from './source.js';
import type { TreeFile } from './tree-file.js';
import type { WorkTree } from './work-tree.js';

const MAX_AUTOMATIC = 5;
/** A name that more files use than this is too costly to settle while a memory is being saved. */
const [MAX_FILES_READ, MAX_FILES_PARSED] = [2000, 30];

type Place = Omit<Reference, 'path'> & { file: TreeFile };

/** Cites the files and symbols that a text names, where each name can mean only one thing. */
export async function autoCite(text: string, mentions: Mentions, tree: WorkTree, names: NameIndex): Promise<Anchor[]> {
  const named = await namedFiles(mentions.files, tree, names);
  const symbols = mentions.symbols.filter(
    (symbol) => !named.some(({ file }) => `/${file.path}`.endsWith(`/${symbol}`)),
  );
  const defined = await definedSymbols(symbols, named, tree, names);
  const places = named.flatMap((place) => {
    if (place.lines || place.symbol !== undefined) return place;
    // A part of the file gives far fewer false alarms than all of it.
    if (defined.some(({ file }) => file === place.file)) return [];
    const settings = place.file.isText ? settingsStated(text, place.file.source) : [];
    return settings.length > 0 ? settings.map((symbol) => ({ ...place, symbol })) : place;
  });
  const anchors = [...places, ...defined].flatMap((place) => unlessRefused(() => anchorTo(place.file, place)) ?? []);
  const distinct = new Map(anchors.map((anchor) => [`${anchor.path}:${anchor.start}`, anchor]));
  return [...distinct.values()].slice(0, MAX_AUTOMATIC).map((anchor) => ({ ...anchor, auto: true }));
}

async function namedFiles(written: string[], tree: WorkTree, names: NameIndex): Promise<Place[]> {
  const references = written.map(parseReference);
  const paths = written.length > 0 ? await names.filesCalled(references.map(({ path }) => path)) : [];
  return references.flatMap(({ path, ...part }) => {
    const matches = paths.includes(path) ? [path] : paths.filter((other) => other.endsWith(`/${path}`));
    const files = matches.slice(0, 20).flatMap((match) => tree.readable(match) ?? []);
    return files.length === 1 ? { file: files[0]!, ...part } : [];
  });
}

async function definedSymbols(symbols: string[], named: Place[], tree: WorkTree, names: NameIndex): Promise<Place[]> {
  const namedTexts = [...new Set(named.map(({ file }) => file))].filter((file) => file.isText);
  const places = new Map(symbols.map((symbol) => [symbol, definitionsIn(namedTexts, symbol)]));
  const open = symbols.filter((symbol) => places.get(symbol)!.length === 0);
  const paths = open.length > 0 ? await names.filesWithWords(open.map(lastWord)) : [];
  const code = paths.length > MAX_FILES_READ ? [] : paths.flatMap((path) => tree.readable(path) ?? []);
  for (const symbol of open) places.set(symbol, definitionsIn(exposing(code, symbol), symbol));
  return [...places.values()].flatMap((found) => (found.length === 1 ? found : []));
}

const definitionsIn = (files: TreeFile[], symbol: string): Place[] =>
  files.flatMap((file) =>
    file.holds(lastWord(symbol)) ? definitionsOf(file.source, symbol).map(() => ({ file, symbol })) : [],
  );

/**
 * The files that define a symbol for others to use, or two of them, which is enough to make it ambiguous. Local
 * variables count only in a file that the text names.
 */
function exposing(files: TreeFile[], symbol: string): TreeFile[] {
  const mayExpose = (file: TreeFile): boolean =>
    file.isText && symbol.split('.').every((word) => file.holds(word)) && file.mayDefine(lastWord(symbol));
  const exposes = ({ source }: TreeFile): boolean =>
    source
      .blocksNamed(symbol)
      .some((block) => source.nameOf(block)?.role === 'definition' || !block.parent || symbol.includes('.'));
  const likely = [
    ...files
      .values()
      .filter(mayExpose)
      .take(MAX_FILES_PARSED + 1),
  ];
  if (likely.length > MAX_FILES_PARSED) return [];
  likely.sort((a, b) => a.stats.size - b.stats.size);
  return [...likely.values().filter(exposes).take(2)];
}

/** The one-line settings of a file whose name and value both stand in the text, as in "the port is 3000". */
function settingsStated(text: string, source: Source): string[] {
  const wordsOf = (line: string): string[] => line.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  const said = new Set(wordsOf(text));
  return source.blocks.flatMap((block) => {
    const { start, end } = source.extentOf(block);
    const name = start === end && (source.language.data || !block.parent) ? source.nameOf(block) : undefined;
    if (name?.role !== 'value') return [];
    const value = wordsOf(source.lines[start - 1]!.replace(/^.*?[:=]|\s(?:#|\/\/).*/g, ''));
    const stated = value.length > 0 && [...wordsOf(name.name), ...value].every((word) => said.has(word));
    return stated ? source.qualifiedName(block) : [];
  });
}
