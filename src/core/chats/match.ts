// Which past conversations a text is about.
import { catalogOf } from '../search/catalog.js';
import { type Found, search } from '../search/search.js';
import { WEIGHTS } from '../search/weights.js';
import { conclude } from './conclusion.js';
import { estimateCosines } from '../search/vectors.js';
import { type Held, memoriesAt } from '../store/memories.js';
import type { Store } from '../store/store.js';
import { TURN_REF } from './retention.js';
import { likenessOf, type Meaning, meanOfBest, Stretch, STRETCH_TURNS } from './stretch.js';

/** How many conversations are judged for their best turn, and how many for the meaning of a stretch. */
const [BY_TURN, BY_STRETCH] = [6, 6];
const WITH_VECTORS = { coverage: 0.3, nearness: 1.2 };
const WITHOUT_VECTORS = { coverage: 0.6, bestTurn: 0.42 };
const ERRAND_PENALTY = 0.15;
/** A turn with less evidence than this share of the bar does not get its conversation judged. */
const LEAST_OF_BAR = 0.8;
/** Missing an amendment gives a wrong rule, and a chat too many only costs room, so these bars are low. */
const SAME_SUBJECT = { inMeaning: { bar: 1.1, phrase: 0.16 }, inWords: { bar: 0.25, phrase: 0.06 } };
const MOST_PHRASES = 3;
const [SUBJECT_TOKENS, SUBJECT_DEPTH, SUBJECT_STRETCHES] = [120, 24, 14];

/** A conversation, by its turn that matched best. */
export interface ChatMatch extends Held {
  stretch: Stretch;
  /** On one scale for all searches. */
  evidence: number;
}

export const isCapturedTurn = ({ memory }: Held): boolean => memory.ref?.startsWith(TURN_REF) ?? false;

/** The nearest turn in each of the stretches whose estimated cosine is highest. */
function nearStretches(store: Store, vector: Float32Array, count: number): Held[] {
  const { conversations, size } = catalogOf(store);
  const cosines = estimateCosines(store, vector, size);
  const best = conversations.map((turns) => {
    let place = 0;
    for (let at = 1; at < turns.length; at++) if (cosines[turns[at]!]! > cosines[turns[place]!]!) place = at;
    const around = turns.slice(Math.max(0, place - STRETCH_TURNS / 2), place + STRETCH_TURNS / 2);
    return { seq: turns[place]!, cosine: meanOfBest(around.map((seq) => cosines[seq]!)) };
  });
  const seqs = best
    .sort((a, b) => b.cosine - a.cosine)
    .slice(0, count)
    .map(({ seq }) => seq);
  return memoriesAt(store, seqs).map((memory) => ({ store, memory }));
}

/** A test that passes the first captured turn of each conversation, but for the conversations given. */
function firstOfEachChat(except: readonly unknown[]): (held: Held) => boolean {
  const seen = new Set(except);
  return (held) => isCapturedTurn(held) && !seen.has(held.memory.session) && Boolean(seen.add(held.memory.session));
}

const bestFirst = (a: ChatMatch, b: ChatMatch): number => b.evidence - a.evidence;

function judge(held: Held & { evidence?: number }, { rarities }: Found, query: Float32Array | undefined): ChatMatch {
  const { store, memory, evidence: ofTurn = 0 } = held;
  const stretch = new Stretch(held, query);
  const coverage = stretch.coverage(rarities);
  const evidence = stretch.meaning
    ? WITH_VECTORS.coverage * coverage + WITH_VECTORS.nearness * stretch.meaning.nearness
    : WITHOUT_VECTORS.coverage * coverage + WITHOUT_VECTORS.bestTurn * ofTurn;
  return { store, memory, stretch, evidence };
}

/** The captured conversations whose evidence for a search's text reaches the bar, best first. */
export function matchChats(
  found: Found,
  vectors: ReadonlyMap<Store, Float32Array>,
  { bar, except }: { bar: number; except: string | undefined },
): ChatMatch[] {
  const isFirst = firstOfEachChat([except]);
  const hits = found.hits.filter(({ evidence }) => evidence >= LEAST_OF_BAR * bar);
  const byTurn = hits.filter(firstOfEachChat([except])).slice(0, BY_TURN);
  const byStretch = [...vectors].flatMap(([store, vector]) => nearStretches(store, vector, BY_STRETCH));
  return [...byTurn, ...byStretch]
    .filter(isFirst)
    .map((held) => judge(held, found, vectors.get(held.store)))
    .filter(({ evidence }) => evidence >= bar)
    .map((chat) => (chat.stretch.settlesSomething ? chat : { ...chat, evidence: chat.evidence - ERRAND_PENALTY }))
    .filter(({ evidence }) => evidence >= bar)
    .sort(bestFirst);
}

function likeInMeaning(store: Store, meaning: Meaning, except: readonly unknown[]): ChatMatch[] {
  return nearStretches(store, meaning.vector, SUBJECT_STRETCHES)
    .filter(firstOfEachChat(except))
    .flatMap((held) => {
      const stretch = new Stretch(held, meaning.vector);
      return stretch.meaning ? { ...held, stretch, evidence: likenessOf(meaning, stretch.meaning) } : [];
    });
}

function likeInWords({ store, stretch }: ChatMatch, except: readonly unknown[]): ChatMatch[] {
  const text = conclude(stretch.turns, SUBJECT_TOKENS).replace(/^\w+: /gm, '');
  const plainly = { dates: { periods: [], words: '' }, vectors: new Map(), filters: {}, now: 0, halfLifeDays: 1 };
  const found = search([store], { ...plainly, text, weights: WEIGHTS }, SUBJECT_DEPTH);
  return found.hits
    .filter(firstOfEachChat(except))
    .slice(0, BY_TURN)
    .map((hit) => judge(hit, found, undefined));
}

/** The other conversations on the subject of one, best first. */
export function chatsLike(chat: ChatMatch, except: string | undefined): ChatMatch[] {
  const [{ meaning }, sessions] = [chat.stretch, [chat.memory.session, except]];
  const { bar, phrase } = meaning ? SAME_SUBJECT.inMeaning : SAME_SUBJECT.inWords;
  return (meaning ? likeInMeaning(chat.store, meaning, sessions) : likeInWords(chat, sessions))
    .filter(({ evidence }) => evidence + MOST_PHRASES * phrase >= bar)
    .map((other) => {
      const phrases = Math.min(MOST_PHRASES, chat.stretch.phrasesSharedWith(other.stretch));
      return { ...other, evidence: other.evidence + phrase * phrases };
    })
    .filter(({ evidence }) => evidence >= bar)
    .sort(bestFirst);
}
