// Times recall and saving through each interface, with and without the model, and its peers in the same run, on real commit messages.
// npx tsx bench/speed.ts <repository>... [--sizes 1000,10000] [--models <folder>] [--peers <folder>] [--keep <folder> [--fill-only]]
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { placeIn } from './speed/built.js';
import { loadCorpus } from './speed/corpus.js';
import { timeMcp, timeStarts } from './speed/mcp.js';
import { fillPeers, peerEntrants } from './speed/peers.js';
import { Table } from './speed/table.js';
import { embed, fill, TACIT_OVER_MCP, timeTacit } from './speed/tacit.js';
import type { Report } from './speed/timing.js';

const MOST_EMBEDDED = 10_000;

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
const table = new Table(sizes);

try {
  for (const size of sizes) {
    const reportFor =
      (product: string): Report =>
      (measure, value) =>
        table.set(`${measure} | ${product}`, size, value);
    const isFilled = existsSync(join(scratch, String(size)));
    const keywords = placeIn(join(scratch, String(size)));
    execFileSync('git', ['init', '--quiet', keywords.cwd]);
    const hybrid = options.models && {
      ...keywords,
      env: { ...keywords.env, TACIT_EMBEDDER: 'local', TACIT_MODELS: options.models },
    };
    if (!isFilled) {
      await fill(keywords, corpus, size, reportFor('keywords'));
      if (hybrid && size > MOST_EMBEDDED) await embed(hybrid, true);
      else if (hybrid) reportFor('hybrid')('Embedding, records/s', (size / (await embed(hybrid, false))) * 1000);
      if (options.peers) await fillPeers(options.peers, keywords, corpus, size, reportFor);
    }
    if (options['fill-only']) continue;
    const own = [
      ...(hybrid ? [{ place: hybrid, product: TACIT_OVER_MCP, report: reportFor('hybrid') }] : []),
      { place: keywords, product: TACIT_OVER_MCP, report: reportFor('keywords') },
    ];
    const entrants = [...own, ...(options.peers ? peerEntrants(options.peers, keywords, reportFor) : [])];
    await timeStarts(entrants, corpus);
    for (const entrant of entrants) await timeMcp(entrant, corpus);
    for (const { place, report } of own) await timeTacit(place, corpus, report);
  }
} finally {
  if (!options.keep) rmSync(scratch, { recursive: true });
}

table.print('Measure | Product', 'sorted');
