// A task is a memory of kind `task`. Its changes of state are events, and what belongs to it names it as `task`.
import type { Memory } from '../memory/memory.js';
import type { Store } from '../store/store.js';

export const TASK_DONE = 'task.done';
export const TASK_RESUMED = 'task.resumed';

/** SQL that is true when task `m` is finished. The latest change decides. */
export const IS_DONE = `('${TASK_DONE}' IS (SELECT type FROM events
  WHERE memory = m.id AND type IN ('${TASK_DONE}', '${TASK_RESUMED}') ORDER BY time DESC, rowid DESC LIMIT 1))`;

/** The tag of each sort of note. */
export const NOTE_TAGS = { note: 'task-note', next: 'next-step', problem: 'problem-statement' } as const;

export const isTaskNote = ({ tags }: Pick<Memory, 'tags'>): boolean =>
  Object.values(NOTE_TAGS).some((tag) => tags.includes(tag));

export const isOpenTask = (store: Store, id: string): boolean =>
  store.value(`SELECT 1 FROM memories m WHERE id = ? AND NOT ${IS_DONE}`, id) !== undefined;
