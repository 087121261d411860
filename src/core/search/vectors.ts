// A passage's vector is stored twice: as a sketch of one bit a dimension, which every search scans, and with one
// byte a dimension, which is read only for the best candidates.
import type { Store } from '../store/store.js';
import { BLOCK_SIZE, blocksSince, rewriteBlocks } from './blocks.js';
import { spaceOf } from './vector-space.js';

export interface Embedded {
  seq: number;
  passages: Float32Array[];
}

/** A sketch is the memory's place in its block, then the signs of the vector in whole 32-bit words. */
const sketchSize = (dimensions: number): number => 1 + 4 * Math.ceil(dimensions / 32);

function sketchOf(seq: number, vector: Float32Array): Uint8Array {
  const sketch = new Uint8Array(sketchSize(vector.length));
  sketch[0] = seq % BLOCK_SIZE;
  for (let at = 0; at < vector.length; at++) if (vector[at]! > 0) sketch[1 + (at >> 3)]! |= 1 << (at & 7);
  return sketch;
}

function bytesOf(vector: Float32Array): Uint8Array {
  const scale = 127 / vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return new Uint8Array(vector.map((value) => Math.round(value * scale)));
}

/** Call it inside a write, for memories that have no vectors yet. */
export function addVectors(store: Store, embedded: readonly Embedded[]): void {
  for (const { seq, passages } of embedded)
    store.run('INSERT INTO vectors VALUES (?, ?)', seq, Buffer.concat(passages.map(bytesOf)));
  rewriteBlocks(store, 'sketches', embedded, (data, held) =>
    Buffer.concat([
      data ?? new Uint8Array(),
      ...held.flatMap(({ seq, passages }) => passages.map((vector) => sketchOf(seq, vector))),
    ]),
  );
}

export function removeVectors(store: Store, memories: readonly { seq: number }[]): void {
  const embedded = memories.filter(({ seq }) => store.run('DELETE FROM vectors WHERE seq = ?', seq).changes > 0);
  if (embedded.length === 0) return;
  const size = sketchSize(spaceOf(store)!.centre.length);
  rewriteBlocks(store, 'sketches', embedded, (data = Buffer.of(), held) => {
    const places = new Set(held.map(({ seq }) => seq % BLOCK_SIZE));
    const sketches = Array.from({ length: data.length / size }, (_, at) => data.subarray(at * size, (at + 1) * size));
    return Buffer.concat(sketches.filter((sketch) => !places.has(sketch[0]!)));
  });
}

/** The passage of a memory that is nearest to a query. */
export interface Nearest {
  cosine: number;
  passage: number;
  vector: Int8Array;
  norm: number;
}

function nearestIn(data: Buffer, query: Float32Array): Nearest {
  let best: Nearest | undefined;
  for (let passage = 0; passage * query.length < data.length; passage++) {
    const vector = new Int8Array(data.buffer, data.byteOffset + passage * query.length, query.length);
    let [product, squares] = [0, 0];
    for (let at = 0; at < vector.length; at++) {
      product += vector[at]! * query[at]!;
      squares += vector[at]! * vector[at]!;
    }
    const norm = Math.sqrt(squares);
    if (!best || product / norm > best.cosine) best = { cosine: product / norm, passage, vector, norm };
  }
  return best!;
}

export function nearestPassages(store: Store, seqs: readonly number[], query: Float32Array): Map<number, Nearest> {
  const sql = 'SELECT seq, data FROM vectors WHERE seq IN (SELECT value FROM json_each(?))';
  const rows = store.all<{ seq: number; data: Buffer }>(sql, JSON.stringify(seqs));
  return new Map(rows.map(({ seq, data }) => [seq, nearestIn(data, query)]));
}

const loaded = new WeakMap<Store, { revision: number; blocks: Map<number, DataView> }>();

function sketchesOf(store: Store): Map<number, DataView> {
  const held = loaded.get(store) ?? { revision: 0, blocks: new Map<number, DataView>() };
  for (const { revision, block, data } of blocksSince(store, 'sketches', held.revision)) {
    held.blocks.set(block, new DataView(data.buffer, data.byteOffset, data.length));
    held.revision = revision;
  }
  loaded.set(store, held);
  return held.blocks;
}

/** Estimates are summed as whole numbers, in these parts of 1: such a table fits the fastest cache of a processor. */
const UNIT = 1 << 14;

/** For each byte of a sketch and each value that it can take, its part of the estimated cosine with the query. */
function lookupTable(query: Float32Array): Int16Array {
  // A dimension of a unit vector has a mean size of sqrt(2 / (pi n)), and signs keep 2 / pi of a cosine.
  const scale = UNIT * Math.sqrt(Math.PI / 2 / query.length);
  const table = new Int16Array((sketchSize(query.length) - 1) * 256);
  for (let start = 0; start < query.length; start += 8) {
    const row = start * 32;
    for (let bit = 0; bit < 8; bit++) table[row]! -= Math.round((query[start + bit] ?? 0) * scale);
    for (let bit = 0; bit < 8; bit++) {
      const step = 2 * Math.round((query[start + bit] ?? 0) * scale);
      for (let lower = 0; lower < 1 << bit; lower++) table[row + (1 << bit) + lower] = table[row + lower]! + step;
    }
  }
  return table;
}

/** In a store of more rows, a sketch whose first half suggests a lower cosine is not read to its end. */
const [HUGE_STORE, UNPROMISING] = [200_000, 0.2];

/** The part of an estimate that some 32-bit words of a sketch give. `| 0` spares the checks for overflow. */
function sumOfWords(data: DataView, start: number, table: Int16Array, from: number, to: number): number {
  let sum = 0;
  for (let word = from; word < to; word++) {
    const bytes = data.getInt32((start + 1 + (word << 2)) | 0, true);
    const row = word << 10;
    const low = table[row | (bytes & 255)]! + table[row | 256 | ((bytes >> 8) & 255)]!;
    sum = (sum + low + table[row | 512 | ((bytes >> 16) & 255)]! + table[row | 768 | (bytes >>> 24)]!) | 0;
  }
  return sum;
}

function scanBlock(data: DataView, size: number, table: Int16Array, estimates: Float32Array, first: number): void {
  const words = size >> 2;
  const half = estimates.length > HUGE_STORE ? (words + 1) >> 1 : words;
  const least = Math.round((UNPROMISING * UNIT) / 2);
  for (let start = 0, end = data.byteLength; start < end; start += size) {
    let sum = sumOfWords(data, start, table, 0, half);
    if (half < words) sum += sum < least ? sum : sumOfWords(data, start, table, half, words);
    const seq = first + data.getUint8(start);
    const estimate = Math.max(1, sum) / UNIT;
    if (estimate > estimates[seq]!) estimates[seq] = estimate;
  }
}

/** By row number: about the cosine of each memory's nearest passage, and 0 only where there is no vector. */
export function estimateCosines(store: Store, query: Float32Array, size: number): Float32Array {
  const estimates = new Float32Array(size);
  const table = lookupTable(query);
  for (const [block, data] of sketchesOf(store))
    scanBlock(data, sketchSize(query.length), table, estimates, block * BLOCK_SIZE);
  return estimates;
}
