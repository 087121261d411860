// Finds the commits that an amend, rebase, squash or reset has taken out of the history.
import { listCommits, resolveCommits, shallowFile } from '../../adapters/git/history.js';
import { stampOf } from '../../core/disk.js';
import { commitsFromClone, shasFromClone } from '../../core/history/captured.js';
import type { Commit } from '../../core/history/commit.js';
import type { Cursor } from '../../core/history/cursor.js';
import { newId } from '../../core/memory/ids.js';
import type { StoredMemory } from '../../core/memory/memory.js';
import { eventsOf, isPinned } from '../../core/store/event-queries.js';
import { addEvent } from '../../core/store/events.js';
import { removeMemories } from '../../core/store/remove.js';
import type { Store } from '../../core/store/store.js';
import type { Clone } from './clone.js';

/** The HEAD of every worktree, and local branches and tags. Not the stash, or the backups of a history filter. */
const LOCAL = ['--exclude=refs/*', '--all', '--branches', '--tags'];

interface Rewritten {
  stale: StoredMemory[];
  /** The cursor without what is gone. */
  cursor: Cursor;
}

const forksIn = (listed: string[]): string[] =>
  listed.filter((line) => line.startsWith('-')).map((line) => line.slice(1));

/** When git has already collected a rewritten commit, only a look at every captured commit finds its ancestors. */
async function collectedCommits({ id, repository, store }: Clone): Promise<string[]> {
  const alive = new Set(await listCommits(repository, [], [...LOCAL, '--remotes']));
  return shasFromClone(store, id).filter((sha) => !alive.has(sha));
}

export async function findRewritten(
  clone: Clone,
  cursor: Cursor,
  madeHere: (sha: string) => boolean,
): Promise<Rewritten> {
  const { repository } = clone;
  const tips = [...new Set([...cursor.watched, ...cursor.covered])];
  if (!tips.length) return { stale: [], cursor };
  const [present, listed] = await Promise.all([
    resolveCommits(repository, tips),
    listCommits(repository, tips, ['--boundary', '--not', ...LOCAL]),
  ]);
  const stray = new Set(listed.filter((line) => !line.startsWith('-')));
  const forks = forksIn(listed);
  const unreachable = new Set(stray.size ? await listCommits(repository, tips, ['--not', ...LOCAL, '--remotes']) : []);
  // A remote branch keeps the old form of one's own commits until the next push, and others' commits for as long as they stand.
  const gone = [...stray].filter((sha) => unreachable.has(sha) || madeHere(sha));
  const isShallow = Boolean(stampOf(shallowFile(repository)));
  // A fetch with --depth cuts earlier commits off, though they are still part of the history.
  const isCutOff = isShallow && !forks.length;
  const collected = present.size < tips.length && !isShallow ? await collectedCommits(clone) : [];
  // What lies below a rewrite has still been read, so an amend does not cost a walk of the whole history.
  const left = cursor.covered.filter((sha) => stray.has(sha));
  const below = left.length ? forksIn(await listCommits(repository, left, ['--boundary', '--not', ...LOCAL])) : [];
  return {
    stale: commitsFromClone(clone.store, clone.id, isCutOff ? [] : [...gone, ...collected]),
    cursor: {
      ...cursor,
      covered: [...cursor.covered.filter((sha) => present.has(sha) && !stray.has(sha)), ...below],
      watched: [...cursor.watched.filter((sha) => present.has(sha) && !unreachable.has(sha)), ...forks],
    },
  };
}

/** Finds the earlier form of a commit: a rewrite keeps the author and the author's time. */
export function twinFinder(stale: readonly StoredMemory[]): (commit: Commit) => StoredMemory | undefined {
  const keyOf = (time: string, email: unknown): string => JSON.stringify([time, email]);
  const byAuthorship = Map.groupBy(stale, ({ time, details }) => keyOf(time, details?.email));
  return ({ time, email, message }) => {
    const candidates = byAuthorship.get(keyOf(time, email)) ?? [];
    return (
      candidates.find(({ title }) => title && message.startsWith(title)) ??
      (candidates.length === 1 ? candidates[0] : undefined)
    );
  };
}

/** Pins and votes pass to the new form of a commit. A pinned commit that has none stays. Returns how many went. */
export function dropRewritten(
  store: Store,
  stale: readonly StoredMemory[],
  heirs: ReadonlyMap<string, string>,
): number {
  if (!stale.length) return 0;
  return store.write(() => {
    const dropped = stale.filter(({ id }) => heirs.has(id) || !isPinned(eventsOf(store, id)));
    for (const [id, heir] of heirs)
      for (const event of eventsOf(store, id)) addEvent(store, { ...event, id: newId(), memory: heir });
    removeMemories(store, dropped);
    return dropped.length;
  });
}
