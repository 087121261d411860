import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { parsePython, parseTypeScript, type ParsedFunction } from './functions.js';

export const LANGUAGES = {
  python: { files: /\.py$/, parse: parsePython },
  typescript: { files: /(?<!\.d)\.tsx?$/, parse: parseTypeScript },
};
type Language = (typeof LANGUAGES)[keyof typeof LANGUAGES];

const SPANS = 8;
const CASES_PER_SPAN = 150;
const MIN_LINES = 4;

export interface Place {
  path: string;
  start: number;
  end: number;
}

export interface Case extends Place {
  fate: 'untouched' | 'shifted' | 'moved' | 'reformatted' | 'changed' | 'gone';
  /** Where the same function stands later, if it does. */
  now?: Place;
  fileChanged: boolean;
  textMissing: boolean;
}

export interface Span {
  base: string;
  later: string;
  cases: Case[];
}

type Found = ParsedFunction & { path: string; text: string };
interface Snapshot {
  texts: Map<string, string>;
  /** Only the files that parse. */
  byFile: Map<string, Found[]>;
  byTree: Map<string, Found[]>;
}

export const git = (folder: string, ...args: string[]): string =>
  execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8', maxBuffer: 2 ** 30 });

function snapshotAt(repository: string, commit: string, language: Language): Snapshot {
  const paths = git(repository, 'ls-tree', '-rz', '--name-only', commit).split('\0');
  const files = paths
    .filter((path) => language.files.test(path))
    .map((path) => ({ path, text: git(repository, 'cat-file', 'blob', `${commit}:${path}`) }));
  const snapshot: Snapshot = {
    texts: new Map(files.map(({ path, text }) => [path, text])),
    byFile: new Map(),
    byTree: new Map(),
  };
  language.parse(files).forEach((functions, index) => {
    const { path, text } = files[index]!;
    const lines = text.split('\n');
    const found = functions?.map((one) => ({ ...one, path, text: lines.slice(one.start - 1, one.end).join('\n') }));
    if (found) snapshot.byFile.set(path, found);
    for (const one of found ?? []) snapshot.byTree.set(one.tree, [...(snapshot.byTree.get(one.tree) ?? []), one]);
  });
  return snapshot;
}

/** Leaves out functions for which either verdict could be defended: copies, and edits to comments alone. */
function caseOf(old: Found, newPath: string, before: Snapshot, after: Snapshot): Case | undefined {
  const [twin, ...moreTwins] = after.byTree.get(old.tree) ?? [];
  const namesakes = after.byFile.get(newPath)?.filter(({ name }) => name === old.name) ?? [];
  if (old.end - old.start + 1 < MIN_LINES || (after.texts.has(newPath) && !after.byFile.has(newPath))) return;
  if (before.byTree.get(old.tree)!.length > 1 || moreTwins.length > 0) return;
  if (twin && twin.prose.replace(/\s/g, '') !== old.prose.replace(/\s/g, '')) return;
  if (twin && namesakes.length > 0 && !namesakes.includes(twin)) return;

  const fileChanged = after.texts.get(old.path) !== before.texts.get(old.path);
  const textMissing = !after.texts.get(old.path)?.includes(old.text);
  const known = { path: old.path, start: old.start, end: old.end, fileChanged, textMissing };
  if (!twin) return { ...known, fate: namesakes.length > 0 ? 'changed' : 'gone' };
  const stayed = fileChanged ? 'shifted' : 'untouched';
  const fate = twin.text !== old.text ? 'reformatted' : twin.path !== old.path ? 'moved' : stayed;
  return { ...known, fate, now: { path: twin.path, start: twin.start, end: twin.end } };
}

/** Eight equal spans of the history, and one for each named commit, each with a fixed sample of its functions. */
export function spansOf(repository: string, language: Language, commits: string[]): Span[] {
  const history = git(repository, 'rev-list', '--first-parent', '--reverse', 'HEAD').trim().split('\n');
  const mark = (step: number): string => history[Math.floor(((history.length - 1) * step) / (SPANS + 1))]!;
  const pairs = [
    ...Array.from({ length: SPANS }, (_, index) => [mark(index + 1), mark(index + 2)]),
    ...commits.map((commit) => git(repository, 'rev-parse', `${commit}^`, commit).trim().split('\n')),
  ] as [string, string][];
  const snapshots = new Map(
    [...new Set(pairs.flat())].map((commit) => [commit, snapshotAt(repository, commit, language)]),
  );

  return pairs.map(([base, later]) => {
    const renames = git(repository, 'diff', '-M30', '-l0', '--diff-filter=R', '--name-status', base, later).split('\n');
    const renamed = new Map(renames.map((row) => row.split('\t').slice(1) as [string, string]));
    const [before, after] = [snapshots.get(base)!, snapshots.get(later)!];
    const lot = ({ path, start }: Case): string => createHash('sha1').update(`${base}${path}${start}`).digest('hex');
    const cases = [...before.byFile.values()]
      .flat()
      .filter(({ path }) => !path.includes('test'))
      .flatMap((old) => caseOf(old, renamed.get(old.path) ?? old.path, before, after) ?? [])
      .sort((a, b) => lot(a).localeCompare(lot(b)));
    return { base, later, cases: cases.slice(0, CASES_PER_SPAN) };
  });
}
