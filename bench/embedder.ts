// Cold start and rate of the local embedder. Usage: npx tsx bench/embedder.ts <models folder>
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'rolldown';
import { fetchLocalModel } from '../src/adapters/embedders/local/fetch-model.js';
import { localEmbedder } from '../src/adapters/embedders/local/local-embedder.js';

const [models] = process.argv.slice(2);
if (!models) throw new Error('Usage: npx tsx bench/embedder.ts <models folder>');

const QUERY = 'why were some people billed two times after the last release went out';
const PASSAGE = `${QUERY}. `.repeat(9);

async function medianMs(runs: number, work: () => unknown): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Number(times.sort((a, b) => a - b)[runs >> 1]?.toFixed(1));
}

const processMs = (code: string) => medianMs(15, () => execFileSync(process.execPath, ['-e', code], { env: {} }));

const scratch = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
const bundle = join(scratch, 'embedder.cjs');
await build({
  input: 'src/adapters/embedders/local/local-embedder.ts',
  platform: 'node',
  output: { file: bundle, format: 'cjs' },
});

const rows = [];
for (const runtime of ['native', 'wasm'] as const) {
  const options = { models, runtime };
  await fetchLocalModel(options);
  const embedder = localEmbedder(options)!;
  rows.push({
    runtime,
    'node -e 0': await processMs('0'),
    'process, one query': await processMs(
      `require(${JSON.stringify(bundle)}).localEmbedder(${JSON.stringify({ ...options, brief: true })}).embed(['${QUERY}'])`,
    ),
    'warm query': await medianMs(101, () => embedder.embed([QUERY])),
    'warm 128 tokens': await medianMs(31, () => embedder.embed([PASSAGE])),
  });
  await embedder.close();
}
console.table(rows);
rmSync(scratch, { recursive: true });
