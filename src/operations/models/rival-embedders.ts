// A store holds one embedder's vectors, and processes with different settings must not keep replacing each other's.
import { spaceOf } from '../../core/search/vector-space.js';
import type { Store } from '../../core/store/store.js';
import type { Workspace } from '../workspace/workspace.js';

const DISPLACED = 'displaced-embedders';
const CHOICE = ['embedder', 'embedderModel', 'embedderCommand'] as const;

const displacedFrom = (store: Store): string[] => store.state<string[]>(DISPLACED) ?? [];

/** Whether the embedder comes from settings that not every user of the store has. */
async function isOverride(workspace: Workspace, store: Store): Promise<boolean> {
  const sources = CHOICE.map((name) => workspace.resources.surroundings.settings.sources[name]);
  if (sources.includes('environment')) return true;
  return sources.includes('project') && store === (await workspace.existingStore('user'));
}

/** An override that has lost a store to another embedder leaves it alone, and searches it by words. */
export async function yieldsToRival(workspace: Workspace, store: Store, embedder: string): Promise<boolean> {
  const holder = spaceOf(store)?.embedder ?? embedder;
  return holder !== embedder && displacedFrom(store).includes(embedder) && isOverride(workspace, store);
}

/** Call it before the store's vectors are replaced. */
export function noteDisplaced(store: Store): void {
  const holder = spaceOf(store)?.embedder;
  if (holder) store.setState(DISPLACED, [...new Set([...displacedFrom(store), holder])]);
}

/** Lets whichever embedder comes next replace the store's vectors. */
export const forgetDisplaced = (store: Store): void => store.setState(DISPLACED, undefined);
