import { isAbsolute, resolve } from 'node:path';
import { TacitError } from '../errors.js';
import { isProjectPath, MAX_CODE_LENGTH, MAX_SYMBOL_LENGTH, type Anchor } from './anchor.js';
import { digestOf, printOf } from './print.js';
import type { Lines, Source } from './source.js';
import { MAX_FILE_BYTES, type TreeFile } from './tree-file.js';
import { toProjectPath, type WorkTree } from './work-tree.js';

const FORMS = 'Cite `path:10-24`, `path#symbol` or a whole file.';

/** A citation as people write it, taken apart. */
export interface Reference {
  path: string;
  lines?: Lines;
  symbol?: string;
}

/** Also takes the forms that editors and code hosts copy: `path:10:4`, `path#L10-L24`, `path:10–24`. */
export function parseReference(written: string): Reference {
  const text = written.trim();
  const range = /(?::L?|#L)(\d+)(?:[:C]\d+)?(?: ?(?:[-–]|\.\.) ?L?(\d+)(?:[:C]\d+)?)?$/.exec(text);
  if (range) {
    return { path: text.slice(0, range.index), lines: { start: Number(range[1]), end: Number(range[2] ?? range[1]) } };
  }
  // A hash after a hash or a dot starts the name of a private member.
  const hash = [...text.matchAll(/(?<=[^#./])#(?!\/)/g)].at(-1)?.index ?? -1;
  if (hash < 0) return { path: text };
  const symbol = text
    .slice(hash + 1)
    .replace(/\(\)$/, '')
    .replaceAll('::', '.')
    .replace(/(^|\.)#/g, '$1');
  return { path: text.slice(0, hash), symbol };
}

/** Relative paths count from `cwd` or, failing that, from the project's root. */
function findFile(written: string, tree: WorkTree, cwd: string): TreeFile {
  const path = written.replaceAll('\\', '/');
  const places = isAbsolute(path)
    ? [path]
    : [resolve(tree.root, tree.resolve(cwd) ?? '', path), resolve(tree.root, path)];
  const real = places.map((place) => tree.resolve(place)).find((found) => found !== undefined);
  const meant = real ?? toProjectPath(tree.root, places[0]!);
  if (meant !== '' && !isProjectPath(meant)) {
    throw new TacitError('not_permitted', `Cannot cite ${written}: it is outside the project.`, {
      hint: `Cite a file under ${tree.root}.`,
    });
  }
  const file = real ? tree.file(real) : undefined;
  if (!file) {
    const cause = real === undefined ? 'there is no such file' : 'it is not a file';
    throw new TacitError(real === undefined ? 'not_found' : 'invalid_input', `Cannot cite ${written}: ${cause}.`, {
      hint: FORMS,
    });
  }
  if (file.isTooLarge) {
    throw new TacitError('too_large', `Cannot cite ${written}: it is over ${MAX_FILE_BYTES / 2 ** 20} MB.`);
  }
  return file;
}

/** Where a file defines a symbol. Overloads that follow one another are one definition. */
export function definitionsOf(source: Source, symbol: string): (Lines & { name: string })[] {
  const named = source.blocksNamed(symbol);
  const exact = named.filter((block) => source.qualifiedName(block) === symbol);
  const defined = named.filter((block) => source.nameOf(block)?.role === 'definition');
  const places: (Lines & { name: string })[] = [];
  for (const block of [exact, defined].find((blocks) => blocks.length > 0) ?? named) {
    const place = { ...source.extentOf(block), name: source.qualifiedName(block) };
    const previous = places.at(-1);
    if (previous?.name === place.name && !source.runOf({ start: previous.end + 1, end: place.start - 1 })) {
      previous.end = place.end;
    } else places.push(place);
  }
  return places;
}

function symbolLines(source: Source, symbol: string): Lines {
  const [place, ...others] = symbol && symbol.length <= MAX_SYMBOL_LENGTH ? definitionsOf(source, symbol) : [];
  if (!place) {
    throw new TacitError('not_found', `${source.path} does not define "${symbol}".`, {
      hint: `Check the name, or cite its lines as ${source.path}:10-24.`,
    });
  }
  if (others.length === 0) return place;
  const choices = [place, ...others]
    .slice(0, 5)
    .map(({ name, start, end }) => `${name} (${source.path}:${start}-${end})`);
  throw new TacitError('ambiguous', `${source.path} defines "${symbol}" more than once.`, {
    hint: `Cite one by its full name or its lines: ${choices.join(', ')}.`,
  });
}

function checkedLines(source: Source, { start, end }: Lines): Lines {
  const cited = `${source.path}:${start}-${end}`;
  if (start < 1 || end < start) {
    throw new TacitError('invalid_input', `Cannot cite ${cited}: lines count upward from 1.`, { hint: FORMS });
  }
  // Editors show an empty line after the last.
  const { length } = source.lines;
  if (start > length || end > length + 1) {
    throw new TacitError('invalid_input', `Cannot cite ${cited}: the file has ${length} lines.`);
  }
  const lines = { start, end: Math.min(end, length) };
  if (!source.runOf(lines) && !source.proseOf(lines)) {
    throw new TacitError('invalid_input', `Cannot cite ${cited}: those lines hold nothing to check.`, {
      hint: 'Cite more lines.',
    });
  }
  return lines;
}

/** Records a place in a file as it is now. */
export function anchorTo(file: TreeFile, { lines, symbol }: Omit<Reference, 'path'>): Anchor {
  const { path } = file;
  if (!file.isText) {
    if (!lines && symbol === undefined) return { path, bytes: digestOf(file.bytes) };
    throw new TacitError('invalid_input', `Cannot cite a part of ${path}: it is binary or not UTF-8 text.`, {
      hint: 'Cite the whole file.',
    });
  }
  const { source } = file;
  const part = lines ? checkedLines(source, lines) : symbol === undefined ? undefined : symbolLines(source, symbol);
  const cited = part ?? { start: 1, end: source.lines.length };
  const code = source.textOf(cited);
  return {
    path,
    ...(part && { start: part.start, end: part.end }),
    ...(symbol !== undefined && { symbol }),
    code: code.slice(0, MAX_CODE_LENGTH),
    ...(code.length > MAX_CODE_LENGTH && { cut: true }),
    print: printOf(source, cited),
    file: { digest: file.masked.digest, lines: source.lines.length },
  };
}

export function cite(written: string, tree: WorkTree, cwd = tree.root): Anchor {
  // A file's own name may hold a colon or a hash.
  const literal = [cwd, tree.root].some((folder) => tree.resolve(resolve(folder, written)) !== undefined);
  const reference = literal ? { path: written } : parseReference(written);
  return anchorTo(findFile(reference.path, tree, cwd), reference);
}
