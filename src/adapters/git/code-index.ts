import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { statOrNothing } from '../../core/citations/stamp.js';
import { NOT_CODE } from '../../core/citations/syntax/languages.js';
import type { CodeIndex } from '../../core/citations/work-tree.js';
import type { BlobReader } from './blob-reader.js';
import type { Repository } from './layout.js';
import { walk } from './walk.js';

const TIMEOUT_MS = 10_000;
const SEARCH_TIMEOUT_MS = 2000;

const pathsIn = (output: string): string[] => [...new Set(output.split('\0').filter(Boolean))];

/** Nothing when git is missing, fails or takes too long. */
async function ask(root: string, args: string[], timeout: number, accepted = [0]): Promise<string | undefined> {
  const { tryGit } = await import('./run.js');
  const answer = await tryGit(root, args, { timeout }).catch(() => undefined);
  return answer && accepted.includes(answer.status) ? answer.stdout : undefined;
}

/** The source files that hold any of these words, or nothing if that takes too long to learn. */
export async function grepWords(root: string, words: readonly string[]): Promise<string[] | undefined> {
  const options = ['-zlIwF', '--untracked', '--no-color', '--no-recurse-submodules'];
  const skipped = NOT_CODE.map((extension) => `:!*.${extension}`);
  const args = ['grep', ...options, ...words.flatMap((word) => ['-e', word]), '--', ...skipped];
  const found = await ask(root, args, SEARCH_TIMEOUT_MS, [0, 1]);
  return found === undefined ? undefined : pathsIn(found);
}

interface Listing {
  all: string[];
  /** The files whose edits git notices. Absent if git gave no list, and so has not left out what it ignores. */
  followed?: string[];
  /** What a sparse checkout leaves out. */
  skipped?: string[];
}

async function listingOf(root: string): Promise<Listing> {
  const listed = await ask(root, ['ls-files', '-zv', '--cached', '--others', '--exclude-standard'], TIMEOUT_MS);
  if (listed === undefined) return { all: walk(root) };
  const tagged = pathsIn(listed);
  const withTag = (tag: RegExp): string[] => tagged.filter((entry) => tag.test(entry)).map((entry) => entry.slice(2));
  return { all: withTag(/^/), followed: withTag(/^H/), skipped: withTag(/^S/i) };
}

/** Git lists a submodule as it does a file. */
const isEmptySubmodule = (listed: string): boolean =>
  Boolean(statOrNothing(listed)?.isDirectory()) && !existsSync(join(listed, '.git'));

function gitCodeIndex(root: string): CodeIndex {
  let blobs: BlobReader | undefined;
  let listed: Promise<Listing> | undefined;
  const listing = (): Promise<Listing> => (listed ??= listingOf(root));
  return {
    listFiles: async () => (await listing()).all,
    async isIgnored(path) {
      const { all, followed } = await listing();
      return !followed || !all.includes(path);
    },
    async isLeftOut(path) {
      const { all, skipped = [] } = await listing();
      const holder = all.find((entry) => path === entry || path.startsWith(`${entry}/`));
      return holder !== undefined && (skipped.includes(holder) || isEmptySubmodule(join(root, holder)));
    },
    async unchangedSince(commit) {
      const args = ['diff-index', '-z', '--name-only', '--ignore-submodules', commit, '--'];
      const [{ followed = [] }, differing] = await Promise.all([listing(), ask(root, args, SEARCH_TIMEOUT_MS)]);
      const changed = new Set(differing === undefined ? followed : pathsIn(differing));
      return new Set(followed.filter((path) => !changed.has(path)));
    },
    async textAt(commit, path) {
      blobs ??= new (await import('./blob-reader.js')).BlobReader(root);
      return blobs.read(`${commit}:${path}`);
    },
  };
}

function folderCodeIndex(root: string): CodeIndex {
  let files: string[] | undefined;
  return {
    listFiles: () => Promise.resolve((files ??= walk(root))),
    isIgnored: (path) => Promise.resolve(/(?:^|\/)\./.test(path) || !(files ??= walk(root)).includes(path)),
    isLeftOut: () => Promise.resolve(false),
    unchangedSince: () => Promise.resolve(new Set()),
    textAt: () => Promise.resolve(undefined),
  };
}

/** It lists the files once, so each operation makes its own. */
export const codeIndexOf = (root: string, repository?: Repository): CodeIndex =>
  repository ? gitCodeIndex(root) : folderCodeIndex(root);
