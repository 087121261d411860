import type { StoredMemory } from '../memory/memory.js';
import type { Store } from '../store/store.js';
import { BLOCK_SIZE, blocksSince, rewriteBlocks } from './blocks.js';
import { isNote } from './hit.js';
import { hashOf, wordsOf } from './terms.js';

/** Each memory takes four 32-bit fields. The last is 0 where there is no memory. */
const [MINUTE, CONVERSATION, SPEAKER, SHAPE, FIELDS] = [0, 1, 2, 3, 4];
const [PRESENT, ASKS, NOTE, FLAG_BITS] = [1, 2, 4, 3];

const BLOCK_BYTES = BLOCK_SIZE * FIELDS * 4;

/** They end each block, so that a new process need not visit every memory. */
type Totals = [count: number, notes: number, length: number, spoken: number];
const TOTALS = 4;

/** People are asked about by their first name. */
export const speakerCode = (speaker: string): number => hashOf(wordsOf(speaker)[0]?.toLowerCase() ?? '');

function fieldsOf({ time, kind, session, speaker, text }: StoredMemory, length: number): number[] {
  return [
    Math.floor(Date.parse(time) / 60_000),
    kind === 'turn' && session ? hashOf(session) : 0,
    speaker ? speakerCode(speaker) : 0,
    (length << FLAG_BITS) |
      (kind === 'turn' && /[?？]/.test(text) ? ASKS : 0) |
      (isNote({ kind }) ? NOTE : 0) |
      PRESENT,
  ];
}

function totalsOf(block: Int32Array): Totals {
  let [count, notes, length, spoken] = [0, 0, 0, 0];
  for (let at = 0; at < BLOCK_SIZE * FIELDS; at += FIELDS) {
    const shape = block[at + SHAPE]!;
    count += shape & PRESENT;
    length += shape >> FLAG_BITS;
    if (shape & NOTE) notes++;
    if (block[at + CONVERSATION] || block[at + SPEAKER]) spoken++;
  }
  return [count, notes, length, spoken];
}

function writeFields(store: Store, entries: readonly { seq: number; fields: number[] }[]): void {
  rewriteBlocks(store, 'catalog', entries, (data, held) => {
    const bytes = new Uint8Array(BLOCK_BYTES + TOTALS * 4);
    bytes.set(data ?? []);
    const block = new Int32Array(bytes.buffer);
    for (const { seq, fields } of held) block.set(fields, (seq % BLOCK_SIZE) * FIELDS);
    const totals = totalsOf(block);
    block.set(totals, BLOCK_SIZE * FIELDS);
    return totals[0] === 0 ? new Uint8Array() : bytes;
  });
}

/** `lengths` are counts of terms. */
export function addToCatalog(store: Store, memories: readonly StoredMemory[], lengths: readonly number[]): void {
  writeFields(
    store,
    memories.map((memory, at) => ({ seq: memory.seq, fields: fieldsOf(memory, lengths[at]!) })),
  );
}

export function removeFromCatalog(store: Store, memories: readonly { seq: number }[]): void {
  writeFields(
    store,
    memories.map(({ seq }) => ({ seq, fields: [0, 0, 0, 0] })),
  );
}

/** The few facts about every memory that ranking needs before it reads any of them, by row number. */
export class Catalog {
  /** One more than the highest row number. */
  size = 0;
  count = 0;
  notes = 0;
  totalLength = 0;
  /** The row numbers of each conversation's turns, in order. */
  conversations: number[][] = [];
  /** For a turn: its conversation's place in `conversations` plus 1, and its own place in that conversation. */
  conversationOf = new Int32Array();
  placeOf = new Int32Array();
  speakers = new Set<number>();
  /** Postings that have been read since the store last changed, the least recently used first. */
  readonly longLists = new Map<string, Uint32Array>();
  #fields = new Int32Array();
  #revision = 0;
  readonly #totals: Totals[] = [];

  has = (seq: number): boolean => seq < this.size && this.#fields[seq * FIELDS + SHAPE] !== 0;
  time = (seq: number): number => this.#fields[seq * FIELDS + MINUTE]! * 60_000;
  speaker = (seq: number): number => this.#fields[seq * FIELDS + SPEAKER]!;
  length = (seq: number): number => this.#fields[seq * FIELDS + SHAPE]! >> FLAG_BITS;
  asks = (seq: number): boolean => (this.#fields[seq * FIELDS + SHAPE]! & ASKS) !== 0;

  refresh(store: Store): this {
    const blocks = blocksSince(store, 'catalog', this.#revision);
    if (blocks.length === 0) return this;
    this.size = blocks.reduce((size, { block }) => Math.max(size, (block + 1) * BLOCK_SIZE), this.size);
    const bytes = new Uint8Array(this.size * FIELDS * 4);
    bytes.set(new Uint8Array(this.#fields.buffer));
    for (const { block, data } of blocks) {
      bytes
        .fill(0, block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES)
        .set(data.subarray(0, BLOCK_BYTES), block * BLOCK_BYTES);
      this.#totals[block] = [0, 1, 2, 3].map((at) =>
        data.length > 0 ? data.readInt32LE(BLOCK_BYTES + at * 4) : 0,
      ) as Totals;
    }
    const total = (at: number): number => this.#totals.reduce((sum, totals) => sum + totals[at]!, 0);
    [this.count, this.notes, this.totalLength] = [total(0), total(1), total(2)];
    this.#fields = new Int32Array(bytes.buffer);
    this.#revision = blocks.at(-1)!.revision;
    this.longLists.clear();
    this.#surveyConversations();
    return this;
  }

  #surveyConversations(): void {
    const numbers = new Map<number, number>();
    this.conversations = [];
    this.conversationOf = new Int32Array(this.size);
    this.placeOf = new Int32Array(this.size);
    this.speakers.clear();
    this.#totals.forEach(([, , , spoken], block) => {
      for (let seq = block * BLOCK_SIZE; spoken > 0 && seq < (block + 1) * BLOCK_SIZE; seq++) {
        if (this.speaker(seq)) this.speakers.add(this.speaker(seq));
        const code = this.#fields[seq * FIELDS + CONVERSATION];
        if (!code) continue;
        if (!numbers.has(code)) numbers.set(code, this.conversations.push([]));
        const number = (this.conversationOf[seq] = numbers.get(code)!);
        this.placeOf[seq] = this.conversations[number - 1]!.push(seq) - 1;
      }
    });
  }
}

const catalogs = new WeakMap<Store, Catalog>();

export function catalogOf(store: Store): Catalog {
  if (!catalogs.has(store)) catalogs.set(store, new Catalog());
  return catalogs.get(store)!.refresh(store);
}
