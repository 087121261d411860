import type { Store } from '../store/store.js';

/** How far one clone's history has been read. */
export interface Cursor {
  /** Commits whose whole ancestry has been read. */
  covered: string[];
  /** Commits that were checked out. If one drops out of the history, it has been rewritten. */
  watched: string[];
  /** The state of things when the whole history was last compared with the store. */
  audited?: string;
}

export const readCursor = (store: Store, clone: string): Cursor =>
  store.state<Cursor>(`history:${clone}`) ?? { covered: [], watched: [] };

export const writeCursor = (store: Store, clone: string, cursor: Cursor): void =>
  store.setState(`history:${clone}`, cursor);

/** Whether somebody has asked for this project's history. Until then no commit comes in by itself. */
export const isFollowed = (store: Store): boolean => store.state<boolean>('history:followed') === true;

export const follow = (store: Store): void => store.setState('history:followed', true);

/** The commit that a worktree had checked out when it was last caught up with. */
export const lastHead = (store: Store, gitDir: string): string | undefined => store.state(`head:${gitDir}`);

export const setLastHead = (store: Store, gitDir: string, head?: string): void =>
  store.setState(`head:${gitDir}`, head);
