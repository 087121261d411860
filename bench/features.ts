// Times every feature through each interface that has it, in a checkout of the first repository, by keywords.
// npx tsx bench/features.ts <repository>... [--sizes 1000,10000] [--only <pattern>]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { loadOperation } from '../src/operations/registry.js';
import { fillProject } from './features/project.js';
import { type Calls, FEATURES } from './features/table.js';
import { CLI, openMemory, placeIn, startHttp } from './speed/built.js';
import { loadCorpus } from './speed/corpus.js';
import { Table } from './speed/table.js';
import { median, type Place, runNode, startServer, timeOnce } from './speed/timing.js';

const RUNS = { usual: 15, slow: 3 };

const { values: options, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: { sizes: { type: 'string', default: '1000,10000,100000' }, only: { type: 'string', default: '' } },
});
const corpus = loadCorpus(repositories);
const table = new Table(options.sizes.split(',').map(Number));
const chosen = Object.entries(FEATURES).filter(([name]) => new RegExp(options.only).test(name));

async function timeFeatures(place: Place, size: number): Promise<void> {
  const memory = await openMemory(place);
  const nextSample = await fillProject(memory, place.cwd, corpus, size);
  // Until git has refreshed the index of a new clone, every `git status` reads every file.
  execFileSync('git', ['status'], place);
  const [mcp, http] = [await startServer(place, [CLI, 'mcp']), await startHttp(place)];
  const interfaces: ((calls: Calls, isLocal: boolean) => (() => unknown) | undefined)[] = [
    ({ operation: [name, input] }) =>
      () =>
        memory[name](input as never),
    ({ tool }) => tool && (() => mcp.call(...tool)),
    ({ operation }, isLocal) => (isLocal ? undefined : () => http.call(...operation)),
    ({ command }) => command && (() => runNode(place, [CLI, ...command])),
  ];
  try {
    for (const [name, { calls, afterSave, slow }] of chosen) {
      const times: number[][] = interfaces.map(() => []);
      for (const [at, workFor] of interfaces.entries()) {
        // After a long call, this lets the HTTP client notice that its idle connection was closed.
        await setTimeout(10);
        for (let run = 0; run < RUNS[slow ? 'slow' : 'usual']; run++) {
          const made = calls(await nextSample(afterSave));
          const work = workFor(made, Boolean((await loadOperation(made.operation[0])).local));
          if (work) times[at]!.push(await timeOnce(work));
        }
      }
      table.set(name, size, ...times.map(median));
    }
  } finally {
    await Promise.all([memory.close(), mcp.close(), http.close()]);
  }
}

for (const size of table.sizes) {
  const scratch = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
  try {
    const place = placeIn(scratch);
    execFileSync('git', ['clone', '--quiet', '--shared', resolve(repositories[0]!), place.cwd]);
    await timeFeatures(place, size);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
table.print('Library / MCP / HTTP / command, ms');
