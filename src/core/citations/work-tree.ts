import { realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import { codeOf, messageOf, TacitError } from '../errors.js';
import { isProjectPath } from './anchor.js';
import { statOrNothing } from './stamp.js';
import { languageOf } from './syntax/languages.js';
import { MaskedText, MAX_FILE_BYTES, TreeFile } from './tree-file.js';

/** The questions about a project that its file system cannot answer quickly. Paths are relative to its root. */
export interface CodeIndex {
  /** The project's files, without those that it ignores. */
  listFiles(): Promise<string[]>;
  /** At least the files that hold any of these words, or nothing if that takes too long to learn. */
  filesWithWords(words: readonly string[]): Promise<string[] | undefined>;
  /** A file's text at a commit, if this repository has both. */
  textAt(commit: string, path: string): Promise<string | undefined>;
}

export const toProjectPath = (root: string, path: string): string => relative(root, path).split(sep).join('/');

/** The project's files as they are now. It remembers what it has read, so each operation makes its own. */
export class WorkTree {
  readonly root: string;
  private readonly files = new Map<string, TreeFile | undefined>();
  private readonly relatives = new Map<string, TreeFile[]>();
  private readonly earlier = new Map<string, Promise<MaskedText | undefined>>();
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

  textAt(commit: string, path: string): Promise<MaskedText | undefined> {
    const key = `${commit}:${path}`;
    const earlier =
      this.earlier.get(key) ??
      this.index
        .textAt(commit, path)
        .then((text) => (text === undefined || text.length > MAX_FILE_BYTES ? undefined : new MaskedText(path, text)));
    this.earlier.set(key, earlier);
    return earlier;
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
