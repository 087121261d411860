import { isDeepStrictEqual } from 'node:util';
import { rewriteMarksOf } from '../history/rewrite-marks.js';
import { idForRef } from '../memory/ids.js';
import type { StoredMemory } from '../memory/memory.js';
import type { Draft } from '../memory/record.js';
import { indexMemories } from '../search/indexes.js';
import { restatement } from '../standing/votes.js';
import { addEvent, newEvent } from './events.js';
import { IS_CURRENT, selectMemories } from './memories.js';
import { touchSession } from './sessions.js';
import type { Store } from './store.js';

export interface Saved {
  id: string;
  /** `confirmed`: the same text was there. `known`: the same id or ref was. `forgotten`: it was, and has been erased. */
  outcome: 'saved' | 'confirmed' | 'known' | 'forgotten';
}

function earlierRecord(store: Store, draft: Draft, anyForgotten: boolean): Saved | undefined {
  const ref = draft.ref ?? null;
  const id = store.value<string>('SELECT id FROM memories WHERE id = ? OR ref = ?', draft.id, ref);
  if (id) return { id, outcome: 'known' };
  if (!anyForgotten) return undefined;
  const names = [draft.id, ...(ref ? [idForRef(ref, draft.scope)] : []), ...rewriteMarksOf(draft)];
  const erased = names.some((name) => store.value('SELECT 1 FROM tombstones WHERE id = ?', name));
  return erased ? { id: draft.id, outcome: 'forgotten' } : undefined;
}

/** Whether nothing is lost by keeping only the memory that has the same text. */
function covers(twin: StoredMemory, draft: Draft): boolean {
  const holds = (field: 'replaces' | 'tags' | 'files'): boolean =>
    new Set([...twin[field], ...draft[field]]).size === twin[field].length;
  const repeats = (field: 'title' | 'details'): boolean =>
    !draft[field] || isDeepStrictEqual(draft[field], twin[field]);
  if (!holds('replaces') || !repeats('title')) return false;
  // Somebody who says a thing again is told that it was a confirmation. An import is read by nobody.
  return !draft.imported || (holds('tags') && holds('files') && repeats('details'));
}

/** Saying a replaced thing again, or saying the same thing as a correction, is a new statement. */
function confirmTwin(store: Store, draft: Draft): Saved | undefined {
  const { imported } = draft;
  const twins = selectMemories(
    store,
    `WHERE m.digest = ? AND m.kind <> 'file' AND (? OR ${IS_CURRENT})`,
    draft.digest,
    Number(imported),
  );
  const twin = twins.find((candidate) => covers(candidate, draft));
  if (!twin) return undefined;
  if (imported) return { id: twin.id, outcome: 'known' };
  addEvent(store, newEvent(twin.id, 'confirm', draft.author, restatement(twin, draft)));
  return { id: twin.id, outcome: 'confirmed' };
}

const listJson = (list: unknown[]): string | null => (list.length ? JSON.stringify(list) : null);

function insert(store: Store, memory: Draft, storedAt: number): StoredMemory {
  const { lastInsertRowid } = store.run(
    'INSERT INTO memories VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ...[memory.id, memory.ref, memory.digest, memory.kind, memory.scope, memory.status, memory.author],
    ...[Date.parse(memory.time), storedAt, memory.branch, memory.commit, memory.task, memory.session, memory.speaker],
    ...[memory.title, memory.text, listJson(memory.tags), listJson(memory.files)],
    ...[memory.details && JSON.stringify(memory.details), listJson(memory.citations), listJson(memory.replaces)],
  );
  const seq = Number(lastInsertRowid);
  for (const target of memory.replaces) store.run('INSERT OR IGNORE INTO replacements VALUES (?, ?)', target, seq);
  return { ...memory, seq, storedAt };
}

/** The second half of the write path: store and index, in one transaction. */
export function saveDrafts(store: Store, drafts: readonly Draft[]): Saved[] {
  return store.write(() => {
    const storedAt = Date.now();
    const anyForgotten = store.value('SELECT 1 FROM tombstones LIMIT 1') !== undefined;
    const added: StoredMemory[] = [];
    const outcomes = drafts.map((draft): Saved => {
      const earlier = draft.identified ? earlierRecord(store, draft, anyForgotten) : confirmTwin(store, draft);
      if (draft.scope === 'session') touchSession(store, draft.session!);
      if (!earlier) added.push(insert(store, draft, storedAt));
      return earlier ?? { id: draft.id, outcome: 'saved' };
    });
    if (added.length) indexMemories(store, added);
    return outcomes;
  });
}
