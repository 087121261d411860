import { readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import { codeOf, messageOf, TacitError } from '../errors.js';
import { maskSecretsKeepingLines } from '../redact/redact.js';
import { isProjectPath } from './anchor.js';
import { statOrNothing } from './stamp.js';
import { Source } from './source.js';
import { languageOf } from './syntax/languages.js';

export const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** The questions about a project that its file system cannot answer quickly. Paths are relative to its root. */
export interface CodeIndex {
  /** The project's files, without those that it ignores. */
  listFiles(): Promise<string[]>;
  /** At least the files that hold any of these words, or nothing if that takes too long to learn. */
  filesWithWords(words: readonly string[]): Promise<string[] | undefined>;
  /** A file's text at a commit, if this repository has both. */
  textAt(commit: string, path: string): Promise<string | undefined>;
}

const sourceOf = (path: string, text: string): Source => new Source(path, maskSecretsKeepingLines(text));

/** A server or an import cites the same few files again and again. */
const recentlyParsed = new Map<string, { bytes: Buffer; source: Source }>();
const [KEPT_FILES, KEPT_BYTES] = [16, 256 * 1024];

/** A file of the work tree. It is read and parsed on first use. */
export class TreeFile {
  private content: Buffer | undefined;
  private decoded: string | undefined;
  private parsed: Source | undefined;
  private words: Set<string> | undefined;
  private searches = 0;

  constructor(
    readonly path: string,
    private readonly realPath: string,
    readonly stats: Stats,
  ) {}

  get bytes(): Buffer {
    try {
      return (this.content ??= readFileSync(this.realPath));
    } catch (cause) {
      throw new TacitError('unavailable', `Cannot read ${this.path}: ${messageOf(cause)}`, { cause });
    }
  }

  get isTooLarge(): boolean {
    return this.stats.size > MAX_FILE_BYTES;
  }

  get isText(): boolean {
    return !this.isTooLarge && !this.bytes.subarray(0, 8000).includes(0);
  }

  get source(): Source {
    if (this.parsed) return this.parsed;
    const known = recentlyParsed.get(this.path);
    this.parsed = known?.bytes.equals(this.bytes) ? known.source : sourceOf(this.path, this.text);
    recentlyParsed.delete(this.path);
    if (this.bytes.length <= KEPT_BYTES) recentlyParsed.set(this.path, { bytes: this.bytes, source: this.parsed });
    if (recentlyParsed.size > KEPT_FILES) recentlyParsed.delete(recentlyParsed.keys().next().value!);
    return this.parsed;
  }

  /** May also be true of part of a word. */
  holds(word: string): boolean {
    // Scanning is faster for a few citations, and a set for many.
    if (++this.searches === 100) this.words = new Set(this.text.match(/[\p{L}\p{N}_$]+/gu));
    return this.words?.has(word) ?? this.text.includes(word);
  }

  private get text(): string {
    return (this.decoded ??= new TextDecoder().decode(this.bytes));
  }
}

export const toProjectPath = (root: string, path: string): string => relative(root, path).split(sep).join('/');

/** The project's files as they are now. It remembers what it has read, so each operation makes its own. */
export class WorkTree {
  readonly root: string;
  private readonly files = new Map<string, TreeFile | undefined>();
  private readonly relatives = new Map<string, TreeFile[]>();
  private readonly earlier = new Map<string, Promise<Source | undefined>>();
  private listing: Promise<string[]> | undefined;

  constructor(
    root: string,
    readonly index: CodeIndex,
    /** How many bytes of other files to search for code that has left its own. */
    private readonly searchBytes = 256 * 1024 * 1024,
  ) {
    this.root = realpathSync.native(root);
  }

  /** Where a path really leads, relative to the root; nothing if it leads nowhere. It may lead outside. */
  resolve(path: string): string | undefined {
    try {
      return toProjectPath(this.root, realpathSync.native(isAbsolute(path) ? path : join(this.root, path)));
    } catch (error) {
      if (['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'].includes(codeOf(error) ?? '')) return;
      throw new TacitError('unavailable', `Cannot read ${path}: ${messageOf(error)}`, { cause: error });
    }
  }

  /** A regular file inside the project. A link that leads out of it counts as missing. */
  file(path: string): TreeFile | undefined {
    if (!this.files.has(path)) {
      const real = isProjectPath(path) ? this.resolve(path) : undefined;
      const realPath = real !== undefined && isProjectPath(real) ? join(this.root, real) : undefined;
      const stats = realPath === undefined ? undefined : statSync(realPath, { throwIfNoEntry: false });
      this.files.set(path, stats?.isFile() ? new TreeFile(path, realPath!, stats) : undefined);
    }
    return this.files.get(path);
  }

  /** Like `file`, for a search in which a file that cannot be read is only one place less to look. */
  readable(path: string): TreeFile | undefined {
    try {
      const file = this.file(path);
      return file && !file.isTooLarge && file.bytes ? file : undefined;
    } catch (error) {
      if (codeOf(error) === 'unavailable') return undefined;
      throw error;
    }
  }

  listFiles(): Promise<string[]> {
    return (this.listing ??= this.index.listFiles());
  }

  /** The files that code from `path` may have moved to: those of its name or language, the latest written first. */
  async relativesOf(path: string): Promise<TreeFile[]> {
    const { family } = languageOf(path);
    const paths = await this.listFiles();
    const written =
      this.relatives.get(family) ?? this.latestWritten(paths.filter((other) => languageOf(other).family === family));
    this.relatives.set(family, written);
    const suffix = `/${posix.basename(path)}`;
    const namesakes = paths.filter((other) => `/${other}`.endsWith(suffix)).slice(0, 200);
    const files = new Set([...namesakes.flatMap((other) => this.readable(other) ?? []), ...written]);
    return [...files].filter((file) => file.path !== path);
  }

  sourceAt(commit: string, path: string): Promise<Source | undefined> {
    const key = `${commit}:${path}`;
    const source =
      this.earlier.get(key) ??
      this.index.textAt(commit, path).then((text) => (text === undefined ? undefined : sourceOf(path, text)));
    this.earlier.set(key, source);
    return source;
  }

  private latestWritten(paths: string[]): TreeFile[] {
    let room = this.searchBytes;
    return paths
      .flatMap((path) => {
        const stats = statOrNothing(join(this.root, path));
        return stats && stats.size <= MAX_FILE_BYTES ? { path, stats } : [];
      })
      .sort((a, b) => b.stats.ctimeMs - a.stats.ctimeMs)
      .flatMap(({ path, stats }) => ((room -= stats.size) >= 0 ? (this.readable(path) ?? []) : []));
  }
}
