// Recall and the gate on small stores of hand-saved notes, where word statistics say little.
//   npx tsx bench/recall-small.ts [--failures]
import { readFileSync } from 'node:fs';
import { call } from '../src/operations/registry.js';
import { answer } from '../src/operations/search/recall.js';

import { withStore } from './recall/scratch.js';
import { Tally } from './recall/tally.js';

interface Labelled {
  notes: { text: string; question: string; request: string }[];
  unrelated: string[];
}

const { notes, unrelated } = JSON.parse(readFileSync(new URL('data/notes.json', import.meta.url), 'utf8')) as Labelled;
const tally = new Tally();

for (const size of [1, 5, notes.length]) {
  for (let start = 0; start < notes.length; start += size) {
    const held = notes.slice(start, start + size);
    const count = (measure: string, passed: boolean, query: string): void => {
      tally.add(`${size} notes`, { [measure]: passed });
      if (!passed && size === notes.length && process.argv.includes('--failures'))
        console.log(`not ${measure}: ${query}`);
    };
    await withStore(
      held.map(({ text }) => ({ text })),
      undefined,
      async (workspace) => {
        for (const { text, question, request } of held) {
          const { results } = await answer(workspace, { query: question, limit: 3 });
          count('answered first', results[0]?.text === text, question);
          count(
            'volunteered',
            (await call(workspace, 'context', { query: request })).results.some((result) => result.text === text),
            request,
          );
        }
        for (const query of unrelated) {
          count('nothing known', (await answer(workspace, { query, limit: 3 })).results.length === 0, query);
          count('silent', (await call(workspace, 'context', { query })).text === '', query);
        }
      },
    );
  }
}
console.table(tally.means());
