/** The parts of a score, in the order that `--explain` shows them. */
export const SIGNALS = [
  'keywords',
  'meaning',
  'spelling',
  'conversation',
  'graph',
  'speaker',
  'date',
  'task',
  'recency',
  'standing',
] as const;

export type Signals = Record<(typeof SIGNALS)[number], number>;

/**
 * Every input lies between 0 and about 1, and a good match scores about 10. The weights from `task` down add up to
 * less than a clear lead in keywords and meaning, so they order close matches and never bury an answer.
 */
export const WEIGHTS = {
  /** BM25, as a share of the best. */
  text: 3.2,
  /** The query's terms that the text holds at all, by rarity. */
  terms: 1.4,
  heading: 2.7,
  paths: 2.4,
  meaning: 8,
  spelling: 2.4,
  /** These lift a turn toward its conversation's BM25, its neighbours' terms and its conversation's nearest turn. */
  conversationText: 1.2,
  neighbourTerms: 1.4,
  conversationMeaning: 3.3,
  /** An answer takes on the match of the question before it. */
  question: 1.1,
  /** The first turn says what a conversation is about. */
  opening: 1.4,
  graph: 1,
  speaker: 2.5,
  date: 3.4,
  task: 1,
  recency: 0.3,
  /** Someone chose to write it down. */
  note: 0.8,
  record: 0.3,
  /** 0 turns off the rules that put the latest statement on a subject first. */
  succession: 1,
};

export type Weights = typeof WEIGHTS;
