import type { Store } from '../store/store.js';
import type { Catalog } from './catalog.js';
import { FREQUENCY, IN_HEADING, postingsOf, PREFIX, roleOf, seqOf } from './postings.js';
import type { QueryTerm } from './query.js';
import { isUnspaced } from './terms.js';
import type { Weights } from './weights.js';

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.5;
/** Counted on top of the real ones, so that a word is not common just because a store has three memories. */
const IMAGINED_MEMORIES = 30;
/** How much of a term a turn takes from the turn 2 before it, 1 before, itself, 1 after and 2 after. */
const FROM_NEIGHBOUR = Float32Array.of(0.7, 1, 1, 0.7, 0.4);
const [LONG_LIST, KEPT_LISTS] = [100, 1000];
/** A term in a file's path alone covers this much of it. */
const PATH_SHARE = 0.7;
const SHORT_SHA = /^(?=.*\d)[\da-f]{7,20}$/;
const PREFIX_LENGTH = 5;
const MOST_TERMS_FOR_PREFIXES = 6;

export interface Indexed {
  store: Store;
  catalog: Catalog;
}

/** How a store's memories match the query's terms, by row number. */
export interface Matches {
  /** BM25. */
  text: Float32Array;
  /** The summed rarity of the terms that it holds, and of those that nearby turns hold. */
  terms: Float32Array;
  /** BM25 and the terms in text, heading and paths, each by its weight. */
  weighed: Float32Array;
  nearby: Float32Array;
  /** Scratch space for how much of the present term each turn has taken. */
  shares: Float32Array;
  /** BM25 of each whole conversation, by its number in the catalog. */
  conversations: Float32Array;
}

export interface KeywordSearch {
  /** One for each store. */
  matches: Matches[];
  rarities: Map<string, number>;
  /** The rarity of all the terms that a full match would hold. */
  fullMatch: number;
  /** The rarity of a term that one memory holds. */
  rarest: number;
  bestText: number;
  bestConversation: number;
}

interface Scaling {
  rarity: number;
  usualLength: number;
  weights: Weights;
}

const rarityOf = (holders: number, all: number): number =>
  Math.log(1 + (all + IMAGINED_MEMORIES - holders + 0.5) / (holders + 0.5));

const saturated = (frequency: number, relativeLength: number): number =>
  (frequency * (SATURATION + 1)) / (frequency + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The long lists are slow to read, and belong to the terms that queries repeat. */
function keptPostings({ store, catalog: { longLists } }: Indexed, term: string): Uint32Array {
  const postings = longLists.get(term) ?? postingsOf(store, term, SHORT_SHA.test(term) ? PREFIX : undefined);
  if (postings.length < LONG_LIST) return postings;
  longLists.delete(term);
  longLists.set(term, postings);
  if (longLists.size > KEPT_LISTS) longLists.delete(longLists.keys().next().value!);
  return postings;
}

/** The innermost loop of a search, which a short-lived process runs before it is compiled. Returns the highest BM25. */
function addTerm({ text, terms, weighed }: Matches, { length }: Catalog, postings: Uint32Array, term: Scaling): number {
  const { rarity, usualLength, weights } = term;
  const inText = weights.terms * rarity;
  const [inHeading, inPath] = [inText + weights.heading * rarity, weights.paths * rarity];
  let best = 0;
  for (let at = 0; at < postings.length; at++) {
    const seq = seqOf(postings[at]!);
    const role = roleOf(postings[at]!);
    const gain = role && rarity * saturated(FREQUENCY[role]!, length(seq) / usualLength);
    const total = (text[seq]! += gain);
    terms[seq]! += role ? rarity : rarity * PATH_SHARE;
    weighed[seq]! += weights.text * gain + (role >= IN_HEADING ? inHeading : role ? inText : inPath);
    if (total > best) best = total;
  }
  return best;
}

function addTermToConversations(
  found: Matches,
  catalog: Catalog,
  postings: Uint32Array,
  rarity: number,
  weight: number,
): void {
  const { conversationOf, placeOf, conversations } = catalog;
  const frequencies = new Float32Array(conversations.length + 1);
  const shares = found.shares.fill(0);
  let holders = 0;
  for (let at = 0; at < postings.length; at++) {
    const seq = seqOf(postings[at]!);
    const number = conversationOf[seq];
    const frequency = FREQUENCY[roleOf(postings[at]!)];
    if (!number || !frequency) continue;
    if (frequencies[number] === 0) holders++;
    frequencies[number]! += frequency;
    const turns = conversations[number - 1]!;
    const last = placeOf[seq]! + 2;
    for (let step = Math.max(0, last + 1 - turns.length); step < FROM_NEIGHBOUR.length && step <= last; step++) {
      const taker = turns[last - step]!;
      const gain = FROM_NEIGHBOUR[step]! - shares[taker]!;
      if (gain <= 0) continue;
      shares[taker]! += gain;
      found.nearby[taker]! += gain * rarity;
    }
  }
  const amongConversations = weight * Math.log(1 + (conversations.length - holders + 0.5) / (holders + 0.5));
  for (let number = 1; number < frequencies.length; number++)
    if (frequencies[number]) found.conversations[number]! += amongConversations * saturated(frequencies[number]!, 1);
}

/** Makes candidates of the memories whose words start like an unknown one. Their hashed vectors then judge them. */
function addLookalikes(found: Matches, store: Store, term: string): void {
  if (!/^[a-z]{4,}$/.test(term)) return;
  for (const posting of postingsOf(store, term.slice(0, PREFIX_LENGTH), PREFIX)) found.weighed[seqOf(posting)]! += 0.3;
}

function noMatches({ size, conversations }: Catalog): Matches {
  const column = (length = size): Float32Array => new Float32Array(length);
  const nearby = column(conversations.length > 0 ? size : 0);
  return {
    text: column(),
    terms: column(),
    weighed: column(),
    nearby,
    shares: column(nearby.length),
    conversations: column(conversations.length + 1),
  };
}

/** Rarity is taken over all the stores together, so that their scores compare. */
export function searchKeywords(
  indexes: readonly Indexed[],
  terms: readonly QueryTerm[],
  weights: Weights,
): KeywordSearch {
  const count = sum(indexes.map(({ catalog }) => catalog.count));
  const usualLength = sum(indexes.map(({ catalog }) => catalog.totalLength)) / count || 1;
  const matches = indexes.map(({ catalog }) => noMatches(catalog));
  const rarities = new Map<string, number>();
  const rarest = rarityOf(1, count);
  let [fullMatch, bestText] = [0, 1];
  for (const { text, weight, optional } of terms) {
    const lists = indexes.map((index) => keptPostings(index, text));
    const holders = sum(lists.map((list) => list.length));
    // No word is rarer than one that occurs once, and an unknown pair of characters mostly straddles two words.
    const rarity = weight * rarityOf(Math.max(1, holders), count) * (holders === 0 && isUnspaced(text) ? 0.4 : 1);
    rarities.set(text, rarity);
    fullMatch += optional ? rarity / 3 : rarity;
    for (const [at, { store, catalog }] of indexes.entries()) {
      bestText = Math.max(bestText, addTerm(matches[at]!, catalog, lists[at]!, { rarity, usualLength, weights }));
      if (catalog.conversations.length > 0) addTermToConversations(matches[at]!, catalog, lists[at]!, rarity, weight);
      if (holders === 0 && terms.length <= MOST_TERMS_FOR_PREFIXES) addLookalikes(matches[at]!, store, text);
    }
  }
  // The best match is not taken for a good one unless it holds most of the query, or a few rare words of a long one.
  bestText = Math.max(bestText, 0.8 * Math.min(fullMatch, 3 * rarest));
  const bestOf = ({ conversations }: Matches): number =>
    conversations.reduce((best, value) => Math.max(best, value), 0.1);
  return { matches, rarities, fullMatch, rarest, bestText, bestConversation: Math.max(...matches.map(bestOf)) };
}
