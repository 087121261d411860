// The one write path: validate, redact, cite, then store and index in one transaction.
import { type Draft, type MemoryRecord, prepareMemory } from '../../core/memory/record.js';
import { type Saved, saveDrafts } from '../../core/store/save.js';
import type { Store } from '../../core/store/store.js';
import { afterSave } from '../models/after-save.js';
import { cite } from '../standing/cite.js';
import type { Workspace } from '../workspace/workspace.js';

export interface WriteOptions {
  /** Also cite the files and symbols that the text names. */
  citeMentions?: boolean;
  /** Runs in the same transaction, once for each store written to: the place to move a cursor. */
  alongside?: (store: Store) => void;
}

export async function draftMemory(
  workspace: Workspace,
  record: unknown,
  { citeMentions = false }: WriteOptions = {},
): Promise<Draft> {
  const draft = prepareMemory(record, workspace.caller.author);
  if (draft.scope === 'repo') workspace.requireProject();
  const hasCitations = draft.places.length > 0 || draft.citations.length > 0;
  return citeMentions || hasCitations ? cite(workspace, draft, { automatic: citeMentions }) : draft;
}

/** The outcomes are in the order of the drafts. */
export async function storeDrafts(
  workspace: Workspace,
  drafts: readonly Draft[],
  { alongside }: WriteOptions = {},
): Promise<Saved[]> {
  const outcomes = new Map<Draft, Saved>();
  for (const group of [
    drafts.filter(({ scope }) => scope !== 'user'),
    drafts.filter(({ scope }) => scope === 'user'),
  ]) {
    if (!group.length) continue;
    const store = await workspace.storeFor(group[0]!.scope);
    const saved = store.write(() => {
      const inStore = saveDrafts(store, group);
      alongside?.(store);
      return inStore;
    });
    group.forEach((draft, index) => outcomes.set(draft, saved[index]!));
    if (saved.some(({ outcome }) => outcome === 'saved')) await afterSave(workspace, store);
  }
  return drafts.map((draft) => outcomes.get(draft)!);
}

/** A bad record fails the call before anything is stored. */
export async function saveMemories(
  workspace: Workspace,
  records: readonly MemoryRecord[],
  options?: WriteOptions,
): Promise<Saved[]> {
  const drafts: Draft[] = [];
  for (const record of records) drafts.push(await draftMemory(workspace, record, options));
  return storeDrafts(workspace, drafts, options);
}
