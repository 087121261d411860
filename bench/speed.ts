// Times Tacit through each interface, and its peers in the same run, on real commit messages.
// npx tsx bench/speed.ts <repository>... [--sizes 1000,10000] [--models <folder>] [--peers <folder>] [--keep <folder> [--fill-only]]
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { loadCorpus } from './speed/corpus.js';
import { fillPeers, timePeers } from './speed/peers.js';
import { embed, fill, timeTacit } from './speed/tacit.js';
import type { Place, Report } from './speed/timing.js';

const { values: options, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '1000,10000,100000' },
    /** Where the default model is or goes. Without it, only keyword search is timed. */
    models: { type: 'string' },
    /** A folder in which the peers were installed from npm. */
    peers: { type: 'string' },
    /** Leaves the stores in this folder, and uses those that are there. Time each only once, since timing saves into it. */
    keep: { type: 'string' },
    'fill-only': { type: 'boolean' },
  },
});

const corpus = loadCorpus(repositories);
const sizes = options.sizes.split(',').map(Number);
const scratch = options.keep ?? mkdtempSync(join(tmpdir(), 'tacit-bench-'));
const rows = new Map<string, Map<number, number>>();

function placeFor(size: number): Place {
  const [cwd, HOME] = ['project', 'home'].map((name) => join(scratch, String(size), name)) as [string, string];
  for (const folder of [cwd, HOME]) mkdirSync(folder, { recursive: true });
  execFileSync('git', ['init', '--quiet', cwd]);
  // No worker, so that nothing runs beside what is being timed.
  return {
    cwd,
    env: {
      PATH: process.env.PATH!,
      HOME,
      TACIT_HOME: join(HOME, 'tacit'),
      TACIT_WORKER: 'false',
      TACIT_EMBEDDER: 'none',
    },
  };
}

try {
  for (const size of sizes) {
    const reportFor =
      (product: string): Report =>
      (measure, value) => {
        const row = `${measure} | ${product}`;
        rows.set(row, (rows.get(row) ?? new Map()).set(size, value));
        console.error(`${size} | ${row} | ${value.toFixed(2)}`);
      };
    const isFilled = existsSync(join(scratch, String(size)));
    const keywords = placeFor(size);
    const hybrid = options.models && {
      ...keywords,
      env: { ...keywords.env, TACIT_EMBEDDER: 'local', TACIT_MODELS: options.models },
    };
    if (!isFilled) {
      await fill(keywords, corpus, size, reportFor('keywords'));
      if (hybrid) await embed(hybrid, size, reportFor('hybrid'));
      if (options.peers) await fillPeers(options.peers, keywords, corpus, size, reportFor);
    }
    if (options['fill-only']) continue;
    if (hybrid) await timeTacit(hybrid, corpus, reportFor('hybrid'));
    await timeTacit(keywords, corpus, reportFor('keywords'));
    if (options.peers) await timePeers(options.peers, keywords, corpus, reportFor);
  }
} finally {
  if (!options.keep) rmSync(scratch, { recursive: true });
}

const cell = (value?: number): string =>
  value === undefined ? '' : Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString('en');
console.log(
  `| Measure | Product | ${sizes.map((size) => size.toLocaleString('en')).join(' | ')} |\n|${' --- |'.repeat(sizes.length + 2)}`,
);
for (const row of [...rows.keys()].sort())
  console.log(`| ${row} | ${sizes.map((size) => cell(rows.get(row)!.get(size))).join(' | ')} |`);
