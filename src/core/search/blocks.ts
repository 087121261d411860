// Reading a row costs far more than computing on it, so data that every search scans is packed by row number into
// blocks. Each write gives a block a new revision, which lets a long-lived process read just what has changed.
import type { Store } from '../store/store.js';

export const BLOCK_SIZE = 256;

type BlockTable = 'catalog' | 'sketches';

export interface Block {
  revision: number;
  block: number;
  data: Buffer;
}

export const blocksSince = (store: Store, table: BlockTable, revision: number): Block[] =>
  store.all<Block>(`SELECT * FROM ${table} WHERE revision > ? ORDER BY revision`, revision);

/** Rewrites each block that holds one of the items. */
export function rewriteBlocks<Item extends { seq: number }>(
  store: Store,
  table: BlockTable,
  items: readonly Item[],
  rewrite: (data: Buffer | undefined, items: Item[]) => Uint8Array,
): void {
  for (const [block, held] of Map.groupBy(items, ({ seq }) => Math.floor(seq / BLOCK_SIZE))) {
    const data = store.value<Buffer>(`SELECT data FROM ${table} WHERE block = ?`, block);
    store.run(`INSERT OR REPLACE INTO ${table} (block, data) VALUES (?, ?)`, block, rewrite(data, held));
  }
}

/** Emptied under new revisions rather than deleted, so that other processes see the change. */
export const emptyBlocks = (store: Store, table: BlockTable): unknown =>
  store.run(`INSERT OR REPLACE INTO ${table} (block, data) SELECT block, x'' FROM ${table}`);

/** A column of numbers, read as one JSON value, which is several times faster than row by row. */
export const numbersOf = (store: Store, column: string, from: string, ...values: unknown[]): number[] =>
  JSON.parse(store.value<string>(`SELECT json_group_array(${column}) FROM ${from}`, ...values)!) as number[];
