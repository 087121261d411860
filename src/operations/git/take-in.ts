import { commitsInRange, independentCommits, listCommits, shallowFile } from '../../adapters/git/history.js';
import { commitsMadeHere } from '../../adapters/git/reflog.js';
import { stampOf } from '../../core/disk.js';
import { unseenCommits } from '../../core/history/captured.js';
import { type Cursor, follow, readCursor, setLastHead, writeCursor } from '../../core/history/cursor.js';
import type { Workspace } from '../workspace/workspace.js';
import { describeArrivals } from './arrivals.js';
import { type Clone, openClone } from './clone.js';
import { findProposals, saveLateProposals } from './pull-requests.js';
import { dropRewritten, findRewritten } from './rewritten.js';
import { saveCommits } from './save-commits.js';

export interface Intake {
  /** `new` is what has arrived since the last time. `all` also makes up for what the store has lost or the clone has gained. */
  wanted: 'all' | 'new' | 'last' | { range: string };
  /** Take only so many, the newest. */
  most?: number;
  /** Whether `gh` or `glab` may be asked, if the user has turned that on. */
  network?: boolean;
}

export interface Taken {
  captured: number;
  removed: number;
  /** How many were left for later because of `most`. */
  waiting: number;
  notices: string[];
}

/** Forgetting a tip costs only a longer walk. */
const MOST_TIPS = 50;

/** It changes when the store is cleared or pruned, or a shallow clone is deepened. */
const auditMark = ({ repository, store }: Clone): string =>
  `${store.value<number>('SELECT min(seq) FROM captured_commits')} ${stampOf(shallowFile(repository))}`;

async function listWanted(
  clone: Clone,
  wanted: Intake['wanted'],
  head: string | undefined,
  cursor: Cursor,
): Promise<string[]> {
  if (typeof wanted === 'object') return commitsInRange(clone.repository, wanted.range);
  if (!head) return [];
  if (wanted === 'last') return [head];
  const covered = wanted === 'new' || cursor.audited === auditMark(clone) ? cursor.covered : [];
  return listCommits(clone.repository, [head, ...covered.map((sha) => `^${sha}`)]);
}

async function advance({ repository }: Clone, cursor: Cursor, head: string, isCovered: boolean): Promise<Cursor> {
  const withHead = async (tips: string[]): Promise<string[]> =>
    (await independentCommits(repository, [head, ...tips])).slice(0, MOST_TIPS);
  const [watched, covered] = await Promise.all([
    withHead(cursor.watched),
    isCovered ? withHead(cursor.covered) : cursor.covered,
  ]);
  return { ...cursor, watched, covered };
}

/** Noted before anything is saved, so that a rewrite is found even after an interrupted capture. */
function watch({ id, store }: Clone, head: string | undefined): Cursor {
  return store.write(() => {
    const cursor = readCursor(store, id);
    if (head && !cursor.watched.includes(head))
      writeCursor(store, id, { ...cursor, watched: [head, ...cursor.watched] });
    return readCursor(store, id);
  });
}

/** Brings the store in line with the repository: new commits come in, and rewritten ones go. */
export async function takeIn(
  workspace: Workspace,
  { wanted, most = Infinity, network = false }: Intake,
): Promise<Taken> {
  const clone = await openClone(workspace);
  const { repository, store } = clone;
  const { branch, commit: head } = await workspace.checkout();
  const madeHere = commitsMadeHere(repository, branch);
  const before = watch(clone, head);
  const { stale, cursor } = await findRewritten(clone, before, (sha) => madeHere.has(sha));
  const unseen = unseenCommits(store, await listWanted(clone, wanted, head, cursor));
  if (wanted === 'all') follow(store);

  const { proposals, notices } = await findProposals(workspace, repository, { network });
  const shas = unseen.slice(0, most).reverse();
  const { heirs, ...saving } = await describeArrivals(workspace, clone, {
    ...{ madeHere, stale, proposals },
    inHead: shas.length > 0 && typeof wanted !== 'object',
  });
  const captured = await saveCommits(workspace, clone, shas, saving);
  await saveLateProposals(workspace, clone, proposals);

  const waiting = Math.max(0, unseen.length - most);
  const isCovered = !waiting && (wanted === 'all' || wanted === 'new');
  const next = head ? await advance(clone, cursor, head, isCovered) : cursor;
  return store.write(() => {
    const removed = dropRewritten(store, stale, heirs);
    // Another capture may have run meanwhile. What it saw stays watched, and the next read looks again.
    const others = readCursor(store, clone.id).watched.filter((sha) => !before.watched.includes(sha));
    const audited = wanted === 'all' ? auditMark(clone) : next.audited;
    writeCursor(store, clone.id, { ...next, audited, watched: [...new Set([...next.watched, ...others])] });
    setLastHead(store, repository.gitDir, isCovered && !others.length ? head : undefined);
    return { captured, removed, waiting, notices };
  });
}
