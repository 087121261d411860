import type { Json, Memory, StoredMemory } from '../memory/memory.js';
import type { Store } from '../store/store.js';
import { termsOf } from './terms.js';

const stringsIn = (value: Json | undefined): string[] =>
  typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : value == null ? [] : [String(value)];

const pathsOf = ({ files, citations }: Memory): string[] => [...files, ...citations.map(({ path }) => path)];

const nodesOf = (memory: Memory): string[] => [
  ...pathsOf(memory).map((path) => `file:${path}`),
  ...memory.tags.map((tag) => `tag:${tag}`),
];

/** Runs in the transaction that saves the memories. */
export function indexMemories(store: Store, memories: readonly StoredMemory[]): void {
  for (const memory of memories) {
    const about = [...memory.tags, ...pathsOf(memory), ...stringsIn(memory.details), memory.speaker ?? ''].join(' ');
    const fields = [memory.title ?? '', memory.text, about].map((field) => termsOf(field).join(' '));
    store.run('INSERT INTO keywords (rowid, title, text, about) VALUES (?, ?, ?, ?)', memory.seq, ...fields);
    for (const node of nodesOf(memory)) store.run('INSERT OR IGNORE INTO links VALUES (?, ?)', node, memory.seq);
  }
}

/** Runs in the transaction that removes the memories, while their rows are still there. */
export function unindexMemories(store: Store, memories: readonly StoredMemory[]): void {
  for (const memory of memories) {
    store.run('DELETE FROM keywords WHERE rowid = ?', memory.seq);
    for (const node of nodesOf(memory)) store.run('DELETE FROM links WHERE node = ? AND seq = ?', node, memory.seq);
  }
}

/** Leaves no trace of removed memories in any index. It may be slow: only forgetting calls it. */
export function purgeIndexes(store: Store): void {
  store.run(`INSERT INTO keywords (keywords) VALUES ('optimize')`);
}
