import type { Embedder } from '../embedding/embedder.js';
import { TacitError } from '../errors.js';
import type { StoredMemory } from '../memory/memory.js';
import { selectMemories } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { passagesOf } from './passages.js';
import { contentOf } from './postings.js';
import { centred, isSpaceOf, spaceOf, type VectorSpace } from './vector-space.js';
import { addVectors } from './vectors.js';

/** About 64,000 characters. Keywords reach the rest of a longer text. */
const MOST_PASSAGES = 256;
const UNEMBEDDED = 'NOT EXISTS (SELECT 1 FROM vectors v WHERE v.seq = m.seq)';

/** At least one, in the order of their vectors. */
function embeddedPassages(memory: StoredMemory): string[] {
  const passages = passagesOf(contentOf(memory)).slice(0, MOST_PASSAGES);
  return passages.length > 0 ? passages : [memory.text];
}

/** The newest memories without vectors, from row `from` up to but not including row `before`. */
export const unembedded = (store: Store, from: number, before: number, limit: number): StoredMemory[] =>
  selectMemories(
    store,
    `WHERE m.seq >= ? AND m.seq < ? AND ${UNEMBEDDED} ORDER BY m.seq DESC LIMIT ?`,
    from,
    before,
    limit,
  );

export function countUnembedded(store: Store, embedder: string): number {
  const embedded = spaceOf(store)?.embedder === embedder ? store.value<number>('SELECT count(*) FROM vectors')! : 0;
  return store.value<number>('SELECT count(*) FROM memories')! - embedded;
}

/** The memories that fit a number of passages. With `leading`, an unbroken run from the first, which always fits. */
export function withinPassages(memories: readonly StoredMemory[], room: number, leading: boolean): StoredMemory[] {
  const fitting: StoredMemory[] = [];
  for (const memory of memories) {
    const { length } = embeddedPassages(memory);
    if (length <= room || (leading && fitting.length === 0)) {
      fitting.push(memory);
      room -= length;
    } else if (leading) break;
  }
  return fitting;
}

/**
 * Embeds outside the write lock, then keeps what is still wanted: other processes may forget or embed meanwhile.
 * False if the store has gone over to another embedder.
 */
export async function embedMemories(
  store: Store,
  memories: readonly StoredMemory[],
  embedder: Embedder,
  space: VectorSpace,
): Promise<boolean> {
  if (memories.length === 0) return true;
  const texts = memories.map(embeddedPassages);
  const vectors = await embedder.embed(texts.flat());
  if (vectors.some(({ length }) => length !== space.centre.length))
    throw new TacitError('unavailable', 'The embedder returned vectors of different sizes.', {
      hint: 'Check its settings, then run `tacit index`.',
    });
  const embedded = memories.map(({ seq }, at) => ({
    seq,
    passages: vectors.splice(0, texts[at]!.length).map((vector) => centred(vector, space)),
  }));
  const isWanted = ({ seq }: { seq: number }): unknown =>
    store.value(`SELECT 1 FROM memories m WHERE seq = ? AND ${UNEMBEDDED}`, seq);
  return store.write(() => {
    if (!isSpaceOf(spaceOf(store), space.embedder, space.centre.length)) return false;
    addVectors(store, embedded.filter(isWanted));
    return true;
  });
}
