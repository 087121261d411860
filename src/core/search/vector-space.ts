import type { Embedder } from '../embedding/embedder.js';
import { unitVector } from '../embedding/unit-vector.js';
import type { Store } from '../store/store.js';
import { emptyBlocks } from './blocks.js';
import { isUnspaced, wordsOf } from './terms.js';

/** Texts that have nothing to do with each other, to learn what an embedder makes of unrelated texts. */
const PROBES = [
  'The ferry leaves the harbour at dawn.',
  'Whisk the eggs before folding in the flour.',
  'Who won the cup final in extra time?',
  'Interest rates rose for a third quarter.',
  'Her violin needs a new set of strings.',
  'Glaciers carve valleys over thousands of years.',
  'The jury could not reach a verdict.',
  'How often should a puppy be vaccinated?',
  'Rename the variable and recompile.',
  'Medieval scribes wrote on calfskin.',
  'Tighten the bolts on the rear axle.',
  'I felt awkward at the wedding.',
];
const UNSPACED_PROBES = ['明天早上会下大雨', '这家公司的股票上涨了'];

/** What a store knows about the embedder that made its vectors. */
export interface VectorSpace {
  embedder: string;
  /**
   * What all of the embedder's vectors have in common. Some models give unrelated texts a cosine of 0.7; with this
   * taken out, all give about 0, so one set of weights and thresholds serves them all.
   */
  centre: number[];
  /** An English model takes any two Chinese texts for alike. */
  readsUnspaced: boolean;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at]! * b[at]!;
  return sum;
}

export const centred = (vector: Float32Array, { centre }: Pick<VectorSpace, 'centre'>): Float32Array =>
  unitVector(vector.map((value, at) => value - centre[at]!));

export async function measureSpace(embedder: Embedder): Promise<VectorSpace> {
  const [first, second, ...probes] = await embedder.embed([...UNSPACED_PROBES, ...PROBES]);
  const mean = Array.from(first!, (_, at) => probes.reduce((sum, probe) => sum + probe[at]!, 0) / probes.length);
  // The mean of so few probes is partly noise: keep only the share that their cosines with each other bear out.
  const energy = dot(mean, mean);
  const share = Math.max(0, (energy * probes.length - 1) / (probes.length - 1) / energy) || 0;
  const centre = mean.map((value) => Number((Math.min(share, 0.99) * value).toFixed(4)));
  const readsUnspaced = dot(centred(first!, { centre }), centred(second!, { centre })) < 0.25;
  return { embedder: embedder.id, centre, readsUnspaced };
}

/** Whether the embedder's vector for a text says anything about it. */
export function understands({ readsUnspaced }: VectorSpace, text: string): boolean {
  return readsUnspaced || wordsOf(text).filter(isUnspaced).join('').length * 4 <= text.length;
}

export const spaceOf = (store: Store): VectorSpace | undefined => store.state<VectorSpace>('vector-space');

/** The size is checked too, since a command or a server may change its model under one name. */
export const isSpaceOf = (space: VectorSpace | undefined, embedder: string, dimensions: number): space is VectorSpace =>
  space?.embedder === embedder && space.centre.length === dimensions;

export function removeAllVectors(store: Store): void {
  store.run('DELETE FROM vectors');
  emptyBlocks(store, 'sketches');
}

/** Drops the vectors of any other embedder. */
export function enterSpace(store: Store, space: VectorSpace): void {
  store.write(() => {
    if (isSpaceOf(spaceOf(store), space.embedder, space.centre.length)) return;
    removeAllVectors(store);
    store.setState('vector-space', space);
  });
}
