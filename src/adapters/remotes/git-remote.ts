// The log is a line of commits on a ref of its own. Each commit holds one file: the lines of one append.
import { TacitError } from '../../core/errors.js';
import type { Precondition, Reading, Remote } from '../../core/sharing/remote.js';
import { git, type GitOptions, linesOf, tryGit } from '../git/run.js';
import { unreachable } from './address.js';

const FILE = 'records';
const NETWORK_TIMEOUT_MS = 300_000;
/** No member writes a larger file, and no more than this is read at once. */
const MOST_BYTES = 64 * 1024 * 1024;
const COMMITTER = {
  GIT_AUTHOR_NAME: 'Tacit',
  GIT_AUTHOR_EMAIL: 'tacit@localhost',
  GIT_COMMITTER_NAME: 'Tacit',
  GIT_COMMITTER_EMAIL: 'tacit@localhost',
};
/** Ssh would otherwise ask on the terminal that an agent is drawing on, and a credential manager in a window. */
const NO_PROMPTS = { SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force', GCM_INTERACTIVE: 'never' };
const QUIETLY = ['--quiet', '--no-recurse-submodules'];

/** Where git runs, so that the repository's own remotes and credentials apply. */
export interface LocalRepository {
  folder: string;
  /** Under `safe.bareRepository`, git uses a bare repository only when it is named. */
  bare: boolean;
}

export class GitRemote implements Remote {
  readonly #ref: string;

  constructor(
    readonly local: LocalRepository,
    readonly address: string,
    team: string,
    /** Given in the background, where nobody can be asked anything. */
    readonly signal?: AbortSignal,
  ) {
    this.#ref = `refs/tacit/${team}`;
  }

  async read(cursor: string | undefined): Promise<Reading> {
    const tip = await this.#tip();
    if (tip === cursor) return { lines: [], cursor, rewound: false };
    if (!tip) return { lines: [], cursor: undefined, rewound: true };
    await this.#fetch(tip);
    const follows = cursor !== undefined && (await this.#succeeds('merge-base', '--is-ancestor', cursor, tip));
    const commits = await this.#git(['rev-list', '--reverse', '--topo-order', follows ? `${cursor}..${tip}` : tip]);
    return { lines: await this.#linesOf(commits), cursor: tip, rewound: cursor !== undefined && !follows };
  }

  /** A push that is not a fast-forward fails, so every append is exclusive. */
  async append(lines: readonly string[], { after }: Precondition): Promise<boolean> {
    const make = async (args: string[], input: string): Promise<string> =>
      (await this.#git(args, { input, env: COMMITTER })).trim();
    const blob = await make(['hash-object', '-w', '--stdin'], `${lines.join('\n')}\n`);
    const tree = await make(['mktree'], `100644 blob ${blob}\t${FILE}\n`);
    const parent = after ? ['-p', after] : [];
    const commit = await make(['commit-tree', '--no-gpg-sign', ...parent, tree], 'Sealed records\n');
    const options = [...QUIETLY, '--no-verify', '--no-follow-tags', '--no-signed'];
    const { status, stderr } = await this.#contact('push', options, `${commit}:${this.#ref}`);
    if (status === 0) return true;
    if (/cannot lock ref|failed to update ref/.test(stderr) || (await this.#tip()) !== after) return false;
    throw unreachable(this.address, stderr);
  }

  async teams(): Promise<string[]> {
    return (await this.#list('refs/tacit/*')).match(/(?<=\trefs\/tacit\/)[\da-f]{32}$/gm) ?? [];
  }

  async #list(pattern: string): Promise<string> {
    const { status, stdout, stderr } = await this.#contact('ls-remote', [], pattern);
    if (status !== 0) throw unreachable(this.address, stderr);
    return stdout;
  }

  #call(args: string[], options?: GitOptions): Parameters<typeof tryGit> {
    const { folder, bare } = this.local;
    return [folder, bare ? ['--git-dir=.', ...args] : args, options];
  }

  #git(args: string[], options?: GitOptions): Promise<string> {
    return git(...this.#call(args, options));
  }

  #contact(command: string, options: string[], ref: string): ReturnType<typeof tryGit> {
    const { address, signal } = this;
    const settings = { timeout: NETWORK_TIMEOUT_MS, signal, env: signal && NO_PROMPTS };
    return tryGit(...this.#call([command, ...options, '--', address, ref], settings)).catch(() => {
      // The cause quotes the command line, and with it any password in the address.
      throw unreachable(address, 'git could not run, or had no answer in time.');
    });
  }

  async #succeeds(...args: string[]): Promise<boolean> {
    return (await tryGit(...this.#call(args))).status === 0;
  }

  async #tip(): Promise<string | undefined> {
    return new RegExp(`^(\\w+)\t${this.#ref}$`, 'm').exec(await this.#list(this.#ref))?.[1];
  }

  /** It fetches into no ref, so that syncs side by side do not contend for a lock. The local ref only wards off `git gc`. */
  async #fetch(tip: string): Promise<void> {
    const options = [...QUIETLY, '--no-tags', '--no-prune', '--no-write-fetch-head', '--no-auto-gc', '--refmap='];
    // A partial clone would leave the files out, and then fetch them one by one.
    const { status, stderr } = await this.#contact('fetch', [...options, '--no-filter'], this.#ref);
    if (status !== 0) throw unreachable(this.address, stderr);
    if (!(await this.#succeeds('cat-file', '-e', `${tip}^{commit}`)))
      throw new TacitError('unavailable', `${this.#ref} was rewritten during the sync.`, { hint: 'Try again.' });
    await this.#succeeds('update-ref', this.#ref, tip);
  }

  /** A commit without a readable file yields a line that says so, which ends up in quarantine. */
  async #linesOf(commits: string): Promise<string[]> {
    const input = commits.replace(/\n/g, `:${FILE}\n`);
    const listing = await this.#git(['cat-file', '--batch-check'], { input });
    const unreadable: string[] = [];
    const pages = [{ blobs: '', bytes: 0 }];
    for (const entry of linesOf(listing)) {
      const [blob, type, size] = entry.split(' ');
      if (type !== 'blob' || Number(size) > MOST_BYTES) {
        unreadable.push(entry);
        continue;
      }
      if (pages.at(-1)!.bytes + Number(size) > MOST_BYTES) pages.push({ blobs: '', bytes: 0 });
      pages.at(-1)!.blobs += `${blob}\n`;
      pages.at(-1)!.bytes += Number(size);
    }
    const texts: string[] = [];
    for (const { blobs } of pages) texts.push(await this.#git(['cat-file', '--batch='], { input: blobs }));
    return [...texts.flatMap(linesOf), ...unreadable];
  }
}
