import type { Memory, StoredMemory } from '../memory/memory.js';
import { pagesOfMemories } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { emptyBlocks } from './blocks.js';
import { addToCatalog, removeFromCatalog } from './catalog.js';
import { entitiesOf, keyOf } from './entities.js';
import { addPostings, pathsOf, removePostings } from './postings.js';
import { subjectNodesOf } from './subjects.js';
import { removeAllVectors } from './vector-space.js';
import { removeVectors } from './vectors.js';

/** The graph's nodes, and beyond them every path and tag as written, for filters. */
function nodesOf(memory: Memory): string[] {
  const nodes = new Set([...entitiesOf(memory).map(keyOf), ...subjectNodesOf(memory)]);
  for (const path of pathsOf(memory)) nodes.add(`file:${path}`);
  for (const tag of memory.tags) nodes.add(`tag:${tag}`);
  return [...nodes];
}

const LINKS = 'SELECT node.value, CAST(memory.key AS INTEGER) FROM json_each(?) memory, json_each(memory.value) node';

const linksOf = (memories: readonly StoredMemory[]): string =>
  JSON.stringify(Object.fromEntries(memories.map((memory) => [memory.seq, nodesOf(memory)])));

/** Old versions of a memory file are never shown, so they must not take places on a shortlist either. */
const earlierVersions = (store: Store, { replaces }: Memory): { seq: number }[] =>
  store.all(
    `SELECT seq FROM memories WHERE id IN (SELECT value FROM json_each(?)) AND +kind = 'file'`,
    JSON.stringify(replaces),
  );

/** Runs in the transaction that saves the memories. Vectors follow later, since saving never waits for a model. */
export function indexMemories(store: Store, memories: readonly StoredMemory[]): void {
  if (memories.length === 0) return;
  const lengths = memories.map((memory) => addPostings(store, memory));
  addToCatalog(store, memories, lengths);
  removeFromCatalog(
    store,
    memories.flatMap((memory) => (memory.kind === 'file' ? earlierVersions(store, memory) : [])),
  );
  store.run(`INSERT OR IGNORE INTO links ${LINKS} ORDER BY 1`, linksOf(memories));
}

/** Runs in the transaction that removes the memories, and leaves no trace of them but what a coming rebuild will drop. */
export function unindexMemories(store: Store, memories: readonly StoredMemory[], rebuildFollows: boolean): void {
  if (!rebuildFollows) for (const memory of memories) removePostings(store, memory);
  removeFromCatalog(store, memories);
  removeVectors(store, memories);
  store.run(`DELETE FROM links WHERE (node, seq) IN (${LINKS})`, linksOf(memories));
}

const dropKeywords = (store: Store): unknown => store.run(`INSERT INTO keywords (keywords) VALUES ('delete-all')`);

export function unindexAll(store: Store): void {
  dropKeywords(store);
  emptyBlocks(store, 'catalog');
  removeAllVectors(store);
  store.run('DELETE FROM links');
}

/** Erasing a memory's terms costs about as much as indexing 30 memories. */
export const isRebuildQuicker = (store: Store, removals: number): boolean =>
  removals > 30 && removals * 30 > store.value<number>('SELECT count(*) FROM memories')!;

export function rebuildKeywords(store: Store): void {
  store.write(() => {
    dropKeywords(store);
    for (const page of pagesOfMemories(store)) for (const memory of page) addPostings(store, memory);
  });
}

/** Merges the keyword index, whose page directory may still hold the first letters of a removed term. */
export function purgeIndexes(store: Store): void {
  store.run(`INSERT INTO keywords (keywords) VALUES ('optimize')`);
}
