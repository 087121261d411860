import * as z from 'zod/mini';
import { checkSize, LIMITS } from '../../core/limits.js';
import { postingsOf, PREFIX, seqOf } from '../../core/search/postings.js';
import { analyze, wordsOf } from '../../core/search/terms.js';
import { memoriesAt } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { defineOperation } from '../operation.js';

const LAST_WORD = /(?<![\p{L}\p{N}])[a-z][a-z\d]{1,39}$/iu;
const SAMPLED_MEMORIES = 40;
const SAMPLED_LENGTH = 20_000;
/** The index holds stems, which can be this much shorter than what has been typed of their word. */
const LONGEST_ENDING = 5;

/** The words that start like this in the newest memories that have one. */
function wordsStarting(store: Store, start: string): string[] {
  for (let length = start.length; length >= Math.max(2, start.length - LONGEST_ENDING); length--) {
    const seqs = [...postingsOf(store, start.slice(0, length), PREFIX).slice(-SAMPLED_MEMORIES)].map(seqOf);
    const words = memoriesAt(store, seqs)
      .filter(({ scope }) => scope !== 'session')
      .flatMap(({ text, title = '', tags }) => wordsOf([title, ...tags, text.slice(0, SAMPLED_LENGTH)].join(' ')))
      .filter((word) => word.toLowerCase().startsWith(start));
    if (words.length) return words;
  }
  return [];
}

function commonest(words: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

export const complete = defineOperation({
  summary: 'Finish the half-typed last word of a query with a word that is in memory',
  effect: 'manage',
  input: z.strictObject({ query: z.string() }),
  output: () => z.object({ query: z.string() }),
  async run(workspace, { query }) {
    checkSize('The query', query, LIMITS.queryBytes);
    const [typed = ''] = LAST_WORD.exec(query) ?? [];
    const [stores, [term]] = [await workspace.stores(), analyze(typed)];
    if (!term || term.stop || stores.some((store) => postingsOf(store, term.text).length > 0)) return { query };
    const word = commonest(stores.flatMap((store) => wordsStarting(store, typed.toLowerCase())));
    return { query: query.slice(0, -typed.length) + (word ?? typed) };
  },
});
