// Which past conversations a text is about.
import { catalogOf } from '../search/catalog.js';
import type { Found } from '../search/search.js';
import { estimateCosines } from '../search/vectors.js';
import { type Held, memoriesAt } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { TURN_REF } from './retention.js';
import { Stretch, STRETCH_TURNS } from './stretch.js';

/** How many conversations are judged for their best turn, and how many for the meaning of a stretch. */
const [BY_TURN, BY_STRETCH] = [6, 6];
/** The usual cosine of two turns of one conversation, from which the length of their sum follows. */
const COHESION = 0.2;
const WITH_VECTORS = { coverage: 0.35, bestTurn: 0.55 };
const WITHOUT_VECTORS = { coverage: 0.6, bestTurn: 0.42 };
const ERRAND_PENALTY = 0.15;

/** A conversation, by its turn that matched best. */
export interface ChatMatch extends Held {
  stretch: Stretch;
  /** On one scale for all searches. */
  evidence: number;
}

export const isCapturedTurn = ({ memory }: Held): boolean => memory.ref?.startsWith(TURN_REF) ?? false;

/** The nearest turn in each of the stretches whose estimated cosine is highest. */
function nearStretches(store: Store, vector: Float32Array): Held[] {
  const { conversations, size } = catalogOf(store);
  const cosines = estimateCosines(store, vector, size);
  const best = conversations.map((turns) => {
    const length = Math.min(STRETCH_TURNS, turns.length);
    let [sum, most, end] = [0, -1, 0];
    for (let at = 0; at < turns.length; at++) {
      sum += cosines[turns[at]!]! - (at >= length ? cosines[turns[at - length]!]! : 0);
      if (at >= length - 1 && sum > most) [most, end] = [sum, at + 1];
    }
    const seq = turns.slice(end - length, end).reduce((a, b) => (cosines[b]! > cosines[a]! ? b : a));
    return { seq, cosine: most / Math.sqrt(length * (1 + COHESION * (length - 1))) };
  });
  const seqs = best
    .sort((a, b) => b.cosine - a.cosine)
    .slice(0, BY_STRETCH)
    .map(({ seq }) => seq);
  return memoriesAt(store, seqs).map((memory) => ({ store, memory }));
}

function judge(held: Held & { evidence?: number }, { rarities }: Found, vector: Float32Array | undefined): ChatMatch {
  const stretch = new Stretch(held, vector);
  const { cosine } = stretch;
  const [coverage, ofTurn] = [stretch.coverage(rarities), held.evidence ?? 0];
  const evidence =
    cosine === undefined
      ? WITHOUT_VECTORS.coverage * coverage + WITHOUT_VECTORS.bestTurn * ofTurn
      : Math.max(cosine + WITH_VECTORS.coverage * coverage, WITH_VECTORS.bestTurn * ofTurn);
  const { store, memory } = held;
  return { store, memory, stretch, evidence: evidence - (stretch.settlesSomething ? 0 : ERRAND_PENALTY) };
}

/** The captured conversations that come closest to a search's text, best first. */
export function matchChats(
  found: Found,
  vectors: ReadonlyMap<Store, Float32Array>,
  except: readonly unknown[],
): ChatMatch[] {
  const seen = new Set(except);
  const isNewChat = (held: Held): boolean =>
    isCapturedTurn(held) && !seen.has(held.memory.session) && Boolean(seen.add(held.memory.session));
  const byTurn = found.hits.filter((hit) => seen.size < except.length + BY_TURN && isNewChat(hit));
  const byStretch = [...vectors].flatMap(([store, vector]) => nearStretches(store, vector)).filter(isNewChat);
  return [...byTurn, ...byStretch]
    .map((held) => judge(held, found, vectors.get(held.store)))
    .sort((a, b) => b.evidence - a.evidence);
}
