// Recall quality on labelled sets, and what each signal is worth.
//   npx tsx bench/recall.ts <set folder>... [--without <signal>,...] [--groups] [--cache <file>]
// TACIT_EMBEDDER=none measures recall without a model.
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { WEIGHTS, type Weights } from '../src/core/search/weights.js';
import { call } from '../src/operations/registry.js';
import { answer } from '../src/operations/search/recall.js';

import type { Workspace } from '../src/operations/workspace/workspace.js';
import { vectorCache, withStore } from './recall/scratch.js';
import { type Group, type LabelledQuery, readGroups } from './recall/sets.js';
import { Tally } from './recall/tally.js';

const SIGNALS: Record<string, (keyof Weights)[]> = {
  heading: ['heading'],
  paths: ['paths'],
  spelling: ['spelling'],
  conversation: ['conversationText', 'neighbourTerms', 'conversationMeaning', 'question', 'opening'],
  graph: ['graph'],
  speaker: ['speaker'],
  date: ['date'],
  recency: ['recency'],
  succession: ['succession'],
};

function measuresOf(
  ranked: string[],
  { relevant, outdated }: LabelledQuery,
  { sessionOf }: Group,
): Record<string, number | boolean> {
  const place = ranked.findIndex((id) => relevant.includes(id));
  const within = (top: number, at = place): boolean => at >= 0 && at < top;
  const wanted = relevant.map((id) => sessionOf.get(id)).filter(Boolean);
  const sessionPlace = [...new Set(ranked.map((id) => sessionOf.get(id)))].findIndex((session) =>
    wanted.includes(session),
  );
  return {
    [outdated ? 'changed hit@5' : 'hit@5']: within(5),
    'MRR@10': within(10) ? 1 / (place + 1) : 0,
    ...(wanted.length > 0 && { 'sess@5': within(5, sessionPlace), 'sess@10': within(10, sessionPlace) }),
    ...(outdated && { current: within(10) && !ranked.slice(0, place).some((id) => outdated.includes(id)) }),
  };
}

async function measure(
  workspace: Workspace,
  group: Group,
  weights: Weights,
  count: (measures: object) => void,
): Promise<void> {
  for (const labelled of group.queries) {
    const question = { query: labelled.text, now: labelled.time ? Date.parse(labelled.time) : undefined, weights };
    const { results } = await answer(workspace, { ...question, limit: 100 });
    const isAnswer = ({ ref }: { ref: string | null }): boolean => labelled.relevant.includes(ref!);
    count(
      measuresOf(
        results.map(({ ref }) => ref!),
        labelled,
        group,
      ),
    );
    if (weights === WEIGHTS && results.slice(0, 3).some(isAnswer))
      count({
        volunteered: (await call(workspace, 'context', { query: labelled.text, now: labelled.time })).results.some(
          isAnswer,
        ),
      });
  }
  if (weights === WEIGHTS)
    for (const { text } of group.foreign)
      count({ silent: (await call(workspace, 'context', { query: text })).text === '' });
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { without: { type: 'string' }, groups: { type: 'boolean' }, cache: { type: 'string' } },
});
const cache = values.cache ? vectorCache(values.cache) : undefined;
const variants = new Map([['default', WEIGHTS]]);
for (const name of values.without?.split(',') ?? []) {
  if (!SIGNALS[name]) throw new Error(`The signals are ${Object.keys(SIGNALS).join(', ')}.`);
  variants.set(`without ${name}`, { ...WEIGHTS, ...Object.fromEntries(SIGNALS[name].map((weight) => [weight, 0])) });
}

for (const folder of positionals) {
  const tally = new Tally();
  for (const group of readGroups(folder)) {
    await withStore(group.records, cache, async (workspace) => {
      for (const [name, weights] of variants) {
        const rows = values.groups && weights === WEIGHTS ? [name, group.name] : [name];
        await measure(workspace, group, weights, (measures) => rows.forEach((row) => tally.add(row, measures)));
      }
    });
  }
  console.log(basename(folder));
  console.table(tally.means());
}
