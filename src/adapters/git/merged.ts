import { readBranchLog } from './branch-log.js';
import type { Repository } from './layout.js';
import { entriesOf, tryGit } from './run.js';

/** Where a memory was saved. */
export interface Origin {
  branch: string;
  commit: string;
  /** Milliseconds since the epoch. */
  time: number;
  /** The memory is about this commit itself, not about work that followed it. */
  exact?: boolean;
}

/** `unknown`: this clone has neither the commit nor the branch. */
export type MergeState = 'merged' | 'unmerged' | 'unknown';

/** Resolving conflicts alters some lines, so a squash or rebase need not hold every one. */
const ENOUGH = 0.9;
/** Windows takes a command line of 32,767 characters. */
const [MOST_PATHS, MOST_PATH_CHARACTERS] = [200, 24_000];
const MOST_COMMITS = 2000;
const TIMEOUT_MS = 10_000;
/** Unlike `git log`, it heeds none of the user's settings for diffs, so two patches of one change read the same. */
const PATCH = ['diff-tree', '-r', '-p', '-U0', '--no-renames', '--full-index', '--no-commit-id'];

async function ask(root: string, args: string[], input?: string): Promise<string | undefined> {
  const { status, stdout } = await tryGit(root, ['--literal-pathspecs', ...args], { input, timeout: TIMEOUT_MS });
  return status === 0 ? stdout : undefined;
}

/** The commits that these names lead to, without those that this clone lacks. */
async function existing(root: string, names: string[]): Promise<string[]> {
  const input = names.map((name) => `${name.replace(/\s/g, '')}^{commit}\n`).join('');
  const found = (await ask(root, ['cat-file', '--batch-check'], input)) ?? '';
  return [...new Set(found.match(/^[\da-f]+(?= commit )/gm))];
}

/** Each line that a patch adds or removes, with its file. A binary file counts as one line. */
export function editsIn(patch: string): Set<string> {
  const edits = new Set<string>();
  for (const section of `\n${patch}`.split('\ndiff --git ').slice(1)) {
    const [header = '', ...hunks] = section.split(/\n@@ [^\n]*/);
    const file = header.split('\n', 1)[0]!;
    if (hunks.length === 0) edits.add(`${file}\0${/^index \w+\.\.(\w+)/m.exec(header)?.[1] ?? ''}`);
    for (const line of hunks.join('').split('\n')) {
      if (/^[-+]\s*\S/.test(line)) edits.add(`${file}\0${line.replace(/\s+/g, '')}`);
    }
  }
  return edits;
}

/** Whether `target` has the work up to a commit: that commit, or its edits in other commits. */
async function holds(root: string, target: string, work: string): Promise<boolean> {
  const base = (await ask(root, ['merge-base', target, work]))?.trim();
  if (base === undefined || base === work || base === target) return base === work;
  const files = entriesOf((await ask(root, ['diff-tree', '-rz', '--name-only', base, work])) ?? '');
  let room = MOST_PATH_CHARACTERS;
  const paths = ['--', ...files.slice(0, MOST_PATHS).filter((file) => (room -= file.length) >= 0)];
  const since = await ask(root, ['rev-list', `--max-count=${MOST_COMMITS}`, `${base}..${target}`, ...paths]);
  const [own = '', theirs = ''] = await Promise.all([
    ask(root, [...PATCH, base, work, ...paths]),
    ask(root, [...PATCH, '--stdin', ...paths], since),
  ]);
  const [wanted, found] = [[...editsIn(own)], editsIn(theirs)];
  return wanted.length > 0 && wanted.filter((edit) => found.has(edit)).length >= ENOUGH * wanted.length;
}

/** The commits of which any one, once merged, means that the memory's work is. */
function workOf(
  repository: Repository,
  { branch, commit, time, exact }: Origin,
): { names: string[]; waiting: boolean } {
  const { startedHere, made } = readBranchLog(repository, branch);
  const later = made.slice(
    made.findLastIndex((entry) => entry.commit === commit || entry.time < Math.floor(time / 1000)) + 1,
  );
  const ends = [later[0], later.at(-1)].flatMap((entry) => entry?.commit ?? []);
  // A memory saved before the branch's first commit is about work that was still to come.
  if (startedHere && later.length === made.length && !exact) return { names: ends, waiting: ends.length === 0 };
  const tips = made.length > 0 ? ends : [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  return { names: [commit, ...tips], waiting: false };
}

/** Whether the work on which a memory was saved has reached any of the targets, by merge, squash or rebase. */
export async function mergeState(repository: Repository, origin: Origin, targets: string[]): Promise<MergeState> {
  const { root } = repository;
  const { names, waiting } = workOf(repository, origin);
  // A branch that was deleted without a commit of its own has left nothing to merge.
  if (waiting && (await existing(root, [`refs/heads/${origin.branch}`])).length > 0) return 'unmerged';
  const [work, heads] = await Promise.all([existing(root, waiting ? [origin.commit] : names), existing(root, targets)]);
  for (const head of heads) {
    for (const commit of work) if (await holds(root, head, commit)) return 'merged';
  }
  return work.length > 0 ? 'unmerged' : 'unknown';
}
