import { readdirSync, readFileSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import type { NameIndex } from '../../core/citations/mentions.js';
import { isFresh, statOrNothing } from '../../core/citations/stamp.js';
import { isCode } from '../../core/citations/syntax/languages.js';
import { MAX_FILE_BYTES } from '../../core/citations/tree-file.js';
import { WordFilter, wordHash } from '../../core/citations/word-filter.js';
import { codeIndexOf, grepWords } from './code-index.js';
import type { Repository } from './layout.js';

/** Up to this many files and folders, looking at them all is faster than starting git. */
const TINY = 64;
/** A larger project is left to git. */
const [MOST_FILES, MOST_BYTES] = [10_000, 64 * 1024 * 1024];
/** Each save reads this much more of the project, and asks git until all of it is read. */
const BYTES_A_SAVE = 16 * 1024 * 1024;
/** Saves in quick succession share one look at the project. The larger it is, the longer that look serves. */
const [TRUSTED_MS_A_FILE, LONGEST_TRUSTED_MS] = [0.1, 500];
/** A file that appears in a folder which held none, or that git stops ignoring, is noticed after this long. */
const LISTING_MS = 10_000;

/** What was learnt from files at some time. It holds until one of them is written. */
interface Learnt<Value> {
  value: Value;
  at: number;
}

const writtenSince = (stats: Stats, time: number): boolean => stats.ctimeMs > time || isFresh(stats, time);

/** Every file, ignored or not, if there are only a few. */
function filesIfTiny(root: string): string[] | undefined {
  const files: string[] = [];
  const folders = [''];
  try {
    for (const folder of folders) {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (!entry.isDirectory()) files.push(folder + entry.name);
        else if (entry.name !== '.git') folders.push(`${folder}${entry.name}/`);
      }
      if (files.length + folders.length > TINY) return undefined;
    }
    return files;
  } catch {
    return undefined;
  }
}

function foldersOf(paths: string[]): string[] {
  const folders = new Set(['.', ...paths.map((path) => posix.dirname(path))]);
  for (const folder of folders) folders.add(posix.dirname(folder));
  return [...folders];
}

function wordsIn(file: string): WordFilter {
  try {
    const bytes = readFileSync(file);
    return new WordFilter(bytes.subarray(0, 8000).includes(0) ? new Uint8Array() : bytes);
  } catch {
    // A file that cannot be read cannot be cited.
    return new WordFilter(new Uint8Array());
  }
}

/** Looks up the names that new memories mention. It is kept for a whole process, so that few saves wait for git. */
export class ProjectNames implements NameIndex {
  private listing: (Learnt<string[]> & { watched: string[]; checkedAt: number }) | undefined;
  private words = new Map<string, Learnt<WordFilter>>();
  private wordsChecked: { paths: string[]; at: number } | undefined;
  private mayBeTiny = true;
  private isTooLarge = false;
  private searches = 0;

  constructor(
    private readonly root: string,
    private readonly repository?: Repository,
  ) {}

  async filesCalled(endings: readonly string[]): Promise<string[]> {
    const isCalled = (path: string): boolean => endings.some((end) => path === end || path.endsWith(`/${end}`));
    if (this.tinyFiles()?.some(isCalled) === false) return [];
    return (await this.listFiles()).filter(isCalled);
  }

  async filesWithWords(words: readonly string[]): Promise<string[]> {
    const tiny = this.tinyFiles();
    if (tiny && this.holding(tiny, words)?.length === 0) return [];
    // A process that saves once is better served by git than by reading every file.
    const worthReading = tiny !== undefined || !this.repository || this.searches++ > 0;
    const found = worthReading && !this.isTooLarge ? this.holding(await this.listFiles(), words) : undefined;
    return found ?? (this.repository && (await grepWords(this.root, words))?.filter(isCode)) ?? [];
  }

  private tinyFiles(): string[] | undefined {
    const files = this.mayBeTiny ? filesIfTiny(this.root) : undefined;
    this.mayBeTiny = files !== undefined;
    return files;
  }

  private isTrusted(checkedAt: number, { length }: string[]): boolean {
    return length > TINY && Date.now() - checkedAt < Math.min(length * TRUSTED_MS_A_FILE, LONGEST_TRUSTED_MS);
  }

  private async listFiles(): Promise<string[]> {
    const { listing, root } = this;
    const at = Date.now();
    if (listing && this.isTrusted(listing.checkedAt, listing.value)) return listing.value;
    const isSame = (path: string): boolean => {
      const stats = statOrNothing(join(root, path));
      return !stats || !writtenSince(stats, listing!.at);
    };
    if (listing && at - listing.at < LISTING_MS && listing.watched.every(isSame)) {
      listing.checkedAt = at;
      return listing.value;
    }
    const value = await codeIndexOf(root, this.repository).listFiles();
    const watched = [...foldersOf(value), ...value.filter((path) => posix.basename(path) === '.gitignore')];
    this.listing = { value, at, watched, checkedAt: at };
    return value;
  }

  /** Nothing while some of the files are still unread. */
  private holding(paths: string[], words: readonly string[]): string[] | undefined {
    const checked = this.wordsChecked;
    if (!(checked?.paths === paths && this.isTrusted(checked.at, paths)) && !this.readWords(paths)) return undefined;
    const hashes = words.map(wordHash);
    const found: string[] = [];
    for (const [path, { value }] of this.words) if (hashes.some((hash) => value.mayHold(hash))) found.push(path);
    return found;
  }

  /** Whether the words of all these files are known now. */
  private readWords(paths: string[]): boolean {
    const at = Date.now();
    const files = paths.filter(isCode).flatMap((path) => {
      const stats = statOrNothing(join(this.root, path));
      return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? { path, stats } : [];
    });
    this.isTooLarge = files.length > MOST_FILES || files.reduce((sum, { stats }) => sum + stats.size, 0) > MOST_BYTES;
    const earlier = this.words;
    this.words = new Map();
    let room = this.isTooLarge ? 0 : this.repository ? BYTES_A_SAVE : MOST_BYTES;
    for (const { path, stats } of files) {
      const known = earlier.get(path);
      if (known && !writtenSince(stats, known.at)) this.words.set(path, known);
      else if (room > 0) {
        room -= stats.size;
        this.words.set(path, { value: wordsIn(join(this.root, path)), at });
      }
    }
    this.wordsChecked = this.words.size === files.length ? { paths, at } : undefined;
    return this.wordsChecked !== undefined;
  }
}
