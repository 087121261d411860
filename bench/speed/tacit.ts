import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Memory } from '../../src/index.js';
import { ensureEmbedder } from '../../src/operations/models/embedder.js';
import { call } from '../../src/operations/registry.js';
import { Workspace } from '../../src/operations/workspace/workspace.js';
import { reuseVectors } from '../recall/scratch.js';
import { CLI, openMemory, startHttp } from './built.js';
import { runHook, transcriptLine } from './claude-code.js';
import type { Corpus } from './corpus.js';
import type { McpProduct } from './mcp.js';
import { type Place, type Report, runNode, timeEach, timeOnce } from './timing.js';

const PROCESSES = 21;
const BATCH = 50_000;

async function withMemory(place: Place, use: (memory: Memory) => Promise<unknown>): Promise<void> {
  const memory = await openMemory(place);
  await use(memory);
  await memory.close();
}

export const fill = (place: Place, corpus: Corpus, size: number, report: Report): Promise<void> =>
  withMemory(place, async (memory) => {
    await memory.init();
    const source = corpus.records(size);
    let time = 0;
    for (let done = 0; done < size; done += BATCH) {
      const records = Array.from({ length: Math.min(BATCH, size - done) }, () => source.next().value);
      time += await timeOnce(() => memory.import({ records }));
    }
    report('Import, records/s', (size / time) * 1000);
    report('Store, MB', (await memory.status()).stores[0]!.bytes / 1e6);
  });

/** Returns how many milliseconds it took. With `reuse`, only the newest passages get vectors of their own. */
export async function embed(place: Place, reuse: boolean): Promise<number> {
  const workspace = await Workspace.open(place, { surface: 'worker', author: 'user' });
  if (reuse) reuseVectors((await ensureEmbedder(workspace))!);
  return timeOnce(() => call(workspace, 'index', {})).finally(() => workspace.close());
}

const timeLibrary = (place: Place, { queries, notes }: Corpus, report: Report): Promise<void> =>
  withMemory(place, async (memory) => {
    await timeEach(queries.slice(0, 50), (query) => memory.recall({ query }));
    report('Library recall, ms', await timeEach(queries.slice(50), (query) => memory.recall({ query })));
    report(
      'Library context, ms',
      await timeEach(notes.slice(0, 30), (note) => memory.context({ query: note.slice(0, 100) })),
    );
    const save = (text: string): Promise<unknown> => memory.remember({ text: `${text} (${place.env.TACIT_EMBEDDER})` });
    report('Library save, ms', await timeEach(notes.slice(50), save));
  });

async function timeProcesses(place: Place, { queries, notes }: Corpus, report: Report): Promise<void> {
  const some = queries.slice(0, PROCESSES);
  const mode = place.env.TACIT_EMBEDDER;
  const transcript = join(place.env.HOME!, `${mode}.jsonl`);
  const hook = (event: string, payload: object): string =>
    runHook(place, event, `bench-${mode}`, { transcript_path: transcript, ...payload });
  report('node -e 0, ms', await timeEach(some, () => runNode(place, ['-e', '0'])));
  report('CLI recall, ms', await timeEach(some, (query) => runNode(place, [CLI, 'recall', '--', query])));
  report(
    'CLI remember, ms',
    await timeEach(notes.slice(0, PROCESSES), (note) => runNode(place, [CLI, 'remember'], `${note} (${mode} command)`)),
  );
  report('Start hook, ms', await timeEach(some, () => hook('start', { source: 'startup' })));
  report('Prompt hook, ms', await timeEach(queries.slice(-PROCESSES), (prompt) => hook('prompt', { prompt })));
  const stop = (note: string): string => {
    for (const type of ['user', 'assistant'] as const)
      appendFileSync(transcript, transcriptLine(type, `${type}: ${note}`, new Date()));
    return hook('stop', {});
  };
  report('Stop hook, ms', await timeEach(notes.slice(-PROCESSES), stop));
}

async function timeHttp(place: Place, { queries }: Corpus, report: Report): Promise<void> {
  const server = await startHttp(place);
  const ask = (query: string): Promise<unknown> => server.call('recall', { query });
  await timeEach(queries.slice(0, 50), ask);
  report('HTTP recall, ms', await timeEach(queries.slice(50), ask));
  await server.close();
}

export async function timeTacit(place: Place, corpus: Corpus, report: Report): Promise<void> {
  await timeLibrary(place, corpus, report);
  await timeHttp(place, corpus, report);
  await timeProcesses(place, corpus, report);
}

export const TACIT_OVER_MCP: McpProduct = {
  args: [CLI, 'mcp'],
  search: (server, query) => server.call('recall', { query }),
  save: (server, text) => server.call('remember', { text }),
};
