import { readBranchLog } from './branch-log.js';
import type { Repository } from './layout.js';
import { tryGit } from './run.js';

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
const MAX_PATHSPECS = 200;
const TIMEOUT_MS = 10_000;
const PATCH = ['-U0', '--no-color', '--no-renames', '--no-ext-diff', '--no-textconv', '--full-index'];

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
function editsIn(patch: string): Set<string> {
  const edits = new Set<string>();
  for (const section of patch.split(/^diff --git /m).slice(1)) {
    const [header = '', ...hunks] = section.split(/^@@ .*\n/m);
    const file = header.slice(0, header.indexOf('\n'));
    if (hunks.length === 0) edits.add(`${file}\0${/^index \w+\.\.(\w+)/m.exec(header)?.[1] ?? ''}`);
    for (const line of hunks.join('').split('\n')) {
      if (/^[-+].*\S/.test(line)) edits.add(`${file}\0${line.replace(/\s+/g, '')}`);
    }
  }
  return edits;
}

/** Whether `target` has the work up to a commit: that commit, or its edits in other commits. */
async function holds(root: string, target: string, work: string): Promise<boolean> {
  const base = (await ask(root, ['merge-base', target, work]))?.trim();
  if (base === undefined || base === work || base === target) return base === work;
  const files = (await ask(root, ['diff-tree', '-rz', '--name-only', base, work]))?.split('\0').filter(Boolean) ?? [];
  const paths = ['--', ...files.slice(0, MAX_PATHSPECS)];
  const [own = '', theirs = ''] = await Promise.all([
    ask(root, ['diff-tree', '-r', '-p', ...PATCH, base, work, ...paths]),
    ask(root, [
      '-c',
      'diff.noprefix=false',
      'log',
      '-p',
      '--format=',
      ...PATCH,
      '--max-count=2000',
      `${base}..${target}`,
      ...paths,
    ]),
  ]);
  const [wanted, found] = [[...editsIn(own)], editsIn(theirs)];
  return wanted.length > 0 && wanted.filter((edit) => found.has(edit)).length >= ENOUGH * wanted.length;
}

/** The commits of which any one, once merged, means that the memory's work is. */
function workOf(
  { commonDir }: Repository,
  { branch, commit, time, exact }: Origin,
): { names: string[]; waiting: boolean } {
  const { startedHere, made } = readBranchLog(commonDir, branch);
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
