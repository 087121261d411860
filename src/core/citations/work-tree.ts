import { realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import { codeOf, messageOf, TacitError } from '../errors.js';
import { type Anchor, isProjectPath } from './anchor.js';
import { statOrNothing } from './stamp.js';
import { languageOf } from './syntax/languages.js';
import { MaskedText, MAX_FILE_BYTES, TreeFile } from './tree-file.js';

/** The questions about a project that its file system cannot answer quickly. Paths are relative to its root. */
export interface CodeIndex {
  /** The project's files, without those that it ignores. */
  listFiles(): Promise<string[]>;
  /** Also true when that cannot be ruled out. Without git, hidden files count as ignored. */
  isIgnored(path: string): Promise<boolean>;
  /** Whether a file is in a part that this checkout leaves out: a sparse one, or a submodule that is not set up. */
  isLeftOut(path: string): Promise<boolean>;
  /** Files that are known to be as they were at a commit. */
  unchangedSince(commit: string): Promise<Set<string>>;
  /** A file's text at a commit, if this repository has both. */
  textAt(commit: string, path: string): Promise<string | undefined>;
}

export function toProjectPath(root: string, path: string): string {
  const inner = relative(root, path).split(sep).join('/');
  // macOS may store an accent apart from its letter. It opens either form, and git lists the joined one.
  return process.platform === 'darwin' ? inner.normalize('NFC') : inner;
}

/** How much of other files is read to find code that has left its own. The latest written files go first. */
const SEARCH_BYTES = { quick: 8 * 1024 * 1024, thorough: 256 * 1024 * 1024 };
export type Search = keyof typeof SEARCH_BYTES;

/** The project's files as they are now. It remembers what it has read, so each operation makes its own. */
export class WorkTree {
  readonly root: string;
  private readonly files = new Map<string, TreeFile | undefined>();
  private readonly relatives = new Map<string, Promise<TreeFile[]>>();
  private readonly earlier = new Map<string, Promise<MaskedText | undefined>>();

  constructor(
    root: string,
    private readonly index: CodeIndex,
    private readonly search: Search = 'thorough',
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

  isIgnored(path: string): Promise<boolean> {
    return this.index.isIgnored(this.resolve(path) ?? path);
  }

  async isLeftOut(path: string): Promise<boolean> {
    return this.resolve(path) === undefined && this.index.isLeftOut(path);
  }

  /** The files that cited code may have moved to: those of its file's name or language, the latest written first. */
  async relativesOf({ path, commit }: Anchor): Promise<TreeFile[]> {
    // What a file has held since the citation was made is only a look-alike, so a quick search spares itself those.
    const since = this.search === 'quick' ? commit : undefined;
    const key = `${languageOf(path).family} ${since}`;
    if (!this.relatives.has(key)) this.relatives.set(key, this.latestWritten(path, since));
    const [paths, written] = await Promise.all([this.index.listFiles(), this.relatives.get(key)!]);
    const suffix = `/${posix.basename(path)}`;
    const namesakes = paths.filter((other) => `/${other}`.endsWith(suffix)).slice(0, 200);
    const files = new Set([...namesakes.flatMap((other) => this.readable(other) ?? []), ...written]);
    return [...files].filter((file) => file.path !== path);
  }

  /** Where code that is missing from `path` is likeliest to turn up: the files just searched, then its neighbours. */
  async likelyHomesOf(path: string, most: number): Promise<string[]> {
    const kin = await this.inLanguageOf(path);
    const searched = [...this.files.keys()].slice(0, most / 2);
    const neighbours = kin.filter((other) => posix.dirname(other) === posix.dirname(path));
    return [...new Set([...searched, ...neighbours, ...kin])].slice(0, most);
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

  private async inLanguageOf(path: string): Promise<string[]> {
    const { family } = languageOf(path);
    return (await this.index.listFiles()).filter((other) => languageOf(other).family === family);
  }

  private async latestWritten(like: string, since: string | undefined): Promise<TreeFile[]> {
    const [paths, unchanged] = await Promise.all([
      this.inLanguageOf(like),
      since === undefined ? undefined : this.index.unchangedSince(since),
    ]);
    let room = SEARCH_BYTES[this.search];
    return paths
      .filter((path) => !unchanged?.has(path))
      .flatMap((path) => {
        const stats = statOrNothing(join(this.root, path));
        return stats && stats.size <= MAX_FILE_BYTES ? { path, stats } : [];
      })
      .sort((a, b) => b.stats.ctimeMs - a.stats.ctimeMs)
      .flatMap(({ path, stats }) => ((room -= stats.size) >= 0 ? (this.readable(path) ?? []) : []));
  }
}
