import type { Embedder } from '../embedding/embedder.js';
import type { StoredMemory } from '../memory/memory.js';
import { selectMemories } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { passagesOf } from './passages.js';
import { contentOf } from './postings.js';
import { centred, spaceOf, type VectorSpace } from './vector-space.js';
import { addVectors } from './vectors.js';

/** About 64,000 characters. Keywords reach the rest of a longer text. */
const MOST_PASSAGES = 256;
const UNEMBEDDED = 'NOT EXISTS (SELECT 1 FROM vectors v WHERE v.seq = m.seq)';

/** At least one, in the order of their vectors. */
export function embeddedPassages(memory: StoredMemory): string[] {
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

/** Embeds outside the write lock, then keeps what is still wanted: other processes may forget or embed meanwhile. */
export async function embedMemories(
  store: Store,
  memories: readonly StoredMemory[],
  embedder: Embedder,
  space: VectorSpace,
): Promise<void> {
  const texts = memories.map(embeddedPassages);
  const vectors = (await embedder.embed(texts.flat())).map((vector) => centred(vector, space));
  const embedded = memories.map(({ seq }, at) => ({ seq, passages: vectors.splice(0, texts[at]!.length) }));
  store.write(() => {
    if (spaceOf(store)?.embedder !== space.embedder) return;
    const wanted = embedded.filter(({ seq }) =>
      store.value(`SELECT 1 FROM memories m WHERE seq = ? AND ${UNEMBEDDED}`, seq),
    );
    addVectors(store, wanted);
  });
}
