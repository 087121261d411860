// Warm recall in a large store, through the built library, with keywords alone and with vectors.
//   npm run build && npx tsx bench/recall-scale.ts <memories> <git repository>...
// The history is repeated to fill the store and vectors are reused, so it says nothing of quality.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { reuseVectors, withStore } from './recall/scratch.js';
import { loadCorpus } from './speed/corpus.js';

const [size, ...repositories] = process.argv.slice(2);
if (repositories.length === 0) throw new Error('Usage: npx tsx bench/recall-scale.ts <memories> <git repository>...');

const corpus = loadCorpus(repositories);
const { queries } = corpus;

/** Runs in a process of its own, so that its peak memory is that of searching alone. */
const TIMING = `(async () => {
  const { queries, library, ...options } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
  const memory = await require(library).openMemory(options);
  const times = [];
  for (const query of queries) {
    const start = performance.now();
    await memory.recall({ query });
    times.push(Number((performance.now() - start).toFixed(1)));
  }
  await memory.close();
  const [first] = times;
  const at = (share) => times.sort((a, b) => a - b)[Math.floor(times.length * share)];
  console.log(JSON.stringify({ 'first ms': first, 'median ms': at(0.5), 'p95 ms': at(0.95), 'peak MB': process.resourceUsage().maxRSS >> 10 }));
})()`;

await withStore([...corpus.records(Number(size))], reuseVectors, ({ cwd, env, resources }) => {
  const time = (embedder: string): unknown => {
    const options = { cwd, home: resources.options.home, env: { ...env, TACIT_EMBEDDER: embedder } };
    const input = JSON.stringify({ queries, library: resolve('dist/index.cjs'), ...options });
    return JSON.parse(execFileSync(process.execPath, ['-e', TIMING], { input }).toString());
  };
  console.table({ keywords: time('none'), hybrid: time('local') });
});
