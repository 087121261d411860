import * as z from 'zod/mini';
import type { Memory } from '../../core/memory/memory.js';
import { termsOf } from '../../core/search/terms.js';
import { memoriesAt, selectMemories } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { defineOperation } from '../operation.js';
import { resultSchema } from '../results.js';
import { resultsOf } from '../standing/assess.js';

/** The share of a memory's terms from which a turn of its conversation counts as saying the same. */
const SAYS_THE_SAME = 0.6;
/** A shorter text turns up in other conversations by chance. */
const DISTINCT_LENGTH = 20;

function turnsBehind(store: Store, { kind, text, session }: Memory): number[] {
  if (kind === 'turn') return [];
  const terms = [...new Set(termsOf(text))];
  const saysIt = (turn: Memory): boolean => {
    const said = new Set(termsOf(turn.text));
    return terms.filter((term) => said.has(term)).length > SAYS_THE_SAME * terms.length;
  };
  const ownChat = selectMemories(store, `WHERE m.session = ? AND +m.kind = 'turn'`, session);
  const repeats = `SELECT seq FROM memories WHERE kind = 'turn' AND instr(lower(text), lower(?))`;
  return [
    ...ownChat.filter((turn) => kind === 'summary' || saysIt(turn)).map(({ seq }) => seq),
    ...(text.length >= DISTINCT_LENGTH ? store.column<number>(repeats, text) : []),
  ];
}

export const sourceTurns = defineOperation({
  summary: 'List the turns of conversation that memories came from, so that they can be forgotten with them',
  effect: 'manage',
  input: z.strictObject({ id: z.union([z.string(), z.array(z.string())]) }),
  output: () => z.object({ results: z.array(resultSchema()) }),
  async run(workspace, { id }) {
    const held = await Promise.all([id].flat().map((name) => workspace.find(name)));
    const store = await workspace.existingStore('repo');
    if (!store) return { results: [] };
    const seqs = new Set(held.flatMap(({ memory }) => turnsBehind(store, memory)));
    const turns = memoriesAt(store, [...seqs]).map((memory) => ({ store, memory }));
    return { results: await resultsOf(workspace, turns) };
  },
});
