import type { Candidates } from './candidates.js';
import { KNOWN, PLAUSIBLE } from './gate.js';
import { distinctEntitiesOf, neighboursOf } from './graph.js';
import { addSignal } from './hit.js';

const SEEDS = 3;
const ENTITIES_PER_SEED = 8;
const CROWD = 24;
/** A link this strong brings in a memory that the query itself did not find. */
const CLOSE = 0.3;
const NEWCOMERS_PER_SEED = 3;

/** Passes a share of the best hits' relevance to the memories that they are linked with. */
export function spreadThroughGraph(candidates: Candidates): void {
  const weight = candidates.circumstances.weights.graph;
  const seeds = weight > 0 ? candidates.hits.slice(0, SEEDS).filter(({ evidence }) => evidence >= KNOWN) : [];
  const scores = seeds.map(({ score }) => score);
  for (const [at, seed] of seeds.entries()) {
    // A turn's conversation has had its say already.
    const entities = distinctEntitiesOf(seed.memory).filter(
      ({ type }) => type !== 'conversation' || seed.memory.kind !== 'turn',
    );
    const neighbours = neighboursOf(candidates.stores, entities.slice(0, ENTITIES_PER_SEED), CROWD).filter(
      ({ store, seq }) => store !== seed.store || seq !== seed.memory.seq,
    );
    candidates.read(neighbours.slice(0, NEWCOMERS_PER_SEED).filter(({ strength }) => strength >= CLOSE));
    for (const { store, seq, strength, through } of neighbours) {
      const hit = candidates.find(store, seq);
      if (!hit) continue;
      // Never enough to pass the hit that it came from.
      const gain = Math.min(weight * Math.min(1, strength), (scores[at]! - hit.score) / 2) - hit.signals.graph;
      if (gain <= 0) continue;
      addSignal(hit, 'graph', gain);
      hit.via = through[0]!.name;
      if (strength >= CLOSE) hit.evidence = Math.max(hit.evidence, PLAUSIBLE);
    }
  }
}
