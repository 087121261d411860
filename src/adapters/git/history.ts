import { join } from 'node:path';
import { readTextIfAny } from '../../core/disk.js';
import { TacitError } from '../../core/errors.js';
import type { Commit } from '../../core/history/commit.js';
import type { Repository } from './layout.js';
import { git, linesOf, PLAIN_LOG, tryGit } from './run.js';

const asInput = (lines: readonly string[]): { input: string } => ({ input: lines.map((line) => `${line}\n`).join('') });

const FIELDS = ['%H', '%an', '%ae', '%at', '%B'];
/** A NUL cannot occur in a message or a path, and no path is empty, so an empty field starts a commit. */
const FORMAT = `--format=${FIELDS.map((field) => `%x00${field}`).join('')}`;
const LAST_SECOND = Date.UTC(9999, 0) / 1000;

export function parseLog(output: string): Commit[] {
  // Copies, because a cached word cut from a slice would keep all of the output alive.
  const fields = structuredClone(output.split('\0'));
  const commits: Commit[] = [];
  for (let at = 1; at + FIELDS.length <= fields.length; at++) {
    const [sha = '', author = '', email = '', seconds, message = ''] = fields.slice(at, (at += FIELDS.length));
    const files: string[] = [];
    for (; fields[at]; at++) files.push(files.length ? fields[at]! : fields[at]!.replace(/^\n/, ''));
    const time = new Date(Math.min(Number(seconds) || 0, LAST_SECOND) * 1000).toISOString();
    commits.push({ sha, author, email, time, message, files });
  }
  return commits;
}

export const shallowFile = ({ commonDir }: Repository): string => join(commonDir, 'shallow');

/** In the order given. A rename lists both of its paths, which needs no file contents and so no fetch in a partial clone. */
export async function readCommits(repository: Repository, shas: readonly string[]): Promise<Commit[]> {
  if (!shas.length) return [];
  const args = ['log', ...PLAIN_LOG, '--no-walk=unsorted', '--stdin', '-z', '--name-only', '--no-renames', FORMAT];
  const commits = parseLog(await git(repository.root, args, asInput(shas)));
  // Where a shallow clone ends, git lists the whole tree as if that commit had added it.
  const edge = new Set(linesOf(readTextIfAny(shallowFile(repository)) ?? ''));
  return commits.map((commit) => (edge.has(commit.sha) ? { ...commit, files: [] } : commit));
}

/** `git rev-list`, newest first. Revisions go through standard input, and the options apply to them. */
export async function listCommits(
  { root }: Repository,
  revisions: readonly string[],
  options: readonly string[] = [],
): Promise<string[]> {
  return linesOf(await git(root, ['rev-list', '--ignore-missing', '--stdin', ...options], asInput(revisions)));
}

/** Fails if git refuses the whole repository, as it does one that another user owns. That must not read as an empty one. */
export async function checkAccepted({ root }: Repository): Promise<void> {
  await git(root, ['rev-parse', '--git-dir']);
}

export async function commitsInRange(repository: Repository, range: string): Promise<string[]> {
  const { status, stdout } = await tryGit(repository.root, ['rev-list', '--end-of-options', range, '--']);
  if (status === 0) return linesOf(stdout);
  await checkAccepted(repository);
  throw new TacitError('invalid_input', `Git does not know the revision or range "${range.slice(0, 200)}".`, {
    hint: 'Give a branch, tag or sha, or a range such as v1.0..main.',
  });
}

/** The full sha of each name that is a commit of this repository. */
export async function resolveCommits({ root }: Repository, names: readonly string[]): Promise<Map<string, string>> {
  if (!names.length) return new Map();
  const answers = linesOf(await git(root, ['cat-file', '--batch-check'], asInput(names)));
  return new Map(
    answers.flatMap((answer, index) => {
      const [sha, type] = answer.split(' ');
      return type === 'commit' ? [[names[index]!, sha!]] : [];
    }),
  );
}

/** Without those that are ancestors of another, in the order given. */
export async function independentCommits({ root }: Repository, shas: readonly string[]): Promise<string[]> {
  const distinct = [...new Set(shas)];
  if (distinct.length < 2) return distinct;
  const independent = await git(root, ['merge-base', '--independent', ...distinct]);
  return distinct.filter((sha) => independent.includes(sha));
}
