import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Memory } from '../../src/index.js';
import type { Corpus } from './corpus.js';
import { timeMcp } from './mcp.js';
import { type Place, type Report, runNode, timeEach, timeOnce } from './timing.js';

const CLI = resolve('dist/cli.cjs');
const { openMemory } = createRequire(import.meta.url)(resolve('dist/index.cjs')) as typeof import('../../src/index.js');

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

export const embed = (place: Place, size: number, report: Report): Promise<void> =>
  withMemory(place, async (memory) =>
    report('Embedding, records/s', (size / (await timeOnce(() => memory.index()))) * 1000),
  );

const timeLibrary = (place: Place, { queries, notes }: Corpus, report: Report): Promise<void> =>
  withMemory(place, async (memory) => {
    await timeEach(queries.slice(0, 50), (query) => memory.recall({ query }));
    report('Library recall, ms', await timeEach(queries.slice(50), (query) => memory.recall({ query })));
    report(
      'Library context, ms',
      await timeEach(notes.slice(0, 30), (note) => memory.context({ query: note.slice(0, 100) })),
    );
    report('Library list, ms', await timeEach(queries.slice(0, 20), () => memory.list()));
    report('Library context packet, ms', await timeEach(queries.slice(0, 10), () => memory.context()));
    const ids: string[] = [];
    report(
      'Library save, ms',
      await timeEach(notes.slice(50), async (text) => ids.push((await memory.remember({ text })).id)),
    );
    report(
      'Library file edit, ms',
      await timeEach(notes.slice(0, 20), (text) => memory.writeFile({ path: '/memories/repo/plan.md', text })),
    );
    report('Library related, ms', await timeEach(ids.slice(0, 10), (id) => memory.related({ target: id })));
    report('Library forget, ms', await timeEach(ids.slice(0, 3), (id) => memory.forget({ id })));
    await memory.forget({ id: ids.slice(3) });
  });

async function timeProcesses(place: Place, { queries, notes }: Corpus, report: Report): Promise<void> {
  const some = queries.slice(0, PROCESSES);
  const mode = place.env.TACIT_EMBEDDER;
  const transcript = join(place.env.HOME!, `${mode}.jsonl`);
  const hook = (event: string, payload: object): string =>
    runNode(
      place,
      [CLI, 'hook', 'claude', event],
      JSON.stringify({ session_id: `bench-${mode}`, cwd: place.cwd, transcript_path: transcript, ...payload }),
    );
  report('node -e 0, ms', await timeEach(some, () => runNode(place, ['-e', '0'])));
  report('CLI recall, ms', await timeEach(some, (query) => runNode(place, [CLI, 'recall', '--', query])));
  report(
    'CLI remember, ms',
    await timeEach(notes.slice(0, PROCESSES), (note) => runNode(place, [CLI, 'remember'], `${note} (${mode} command)`)),
  );
  report('Start hook, ms', await timeEach(some, () => hook('start', { source: 'startup' })));
  report('Prompt hook, ms', await timeEach(queries.slice(-PROCESSES), (prompt) => hook('prompt', { prompt })));
  const stop = (note: string): string => {
    for (const type of ['user', 'assistant']) {
      const row = {
        type,
        uuid: crypto.randomUUID(),
        timestamp: new Date().toISOString(),
        message: { role: type, content: [{ type: 'text', text: `${type}: ${note}` }] },
      };
      appendFileSync(transcript, `${JSON.stringify(row)}\n`);
    }
    return hook('stop', {});
  };
  report('Stop hook, ms', await timeEach(notes.slice(-PROCESSES), stop));
}

async function timeHttp(place: Place, { queries }: Corpus, report: Report): Promise<void> {
  const server = spawn(process.execPath, [CLI, 'serve', '0'], { ...place, stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = (await once(createInterface(server.stdout), 'line')) as [string];
  const headers = { authorization: `Bearer ${/token=([\w-]+)/.exec(line)![1]}` };
  async function ask(query: string): Promise<void> {
    const response = await fetch(new URL(`/query?q=${encodeURIComponent(query)}`, /http\S+/.exec(line)![0]), {
      headers,
    });
    if (!response.ok) throw new Error(await response.text());
    await response.json();
  }
  await timeEach(queries.slice(0, 50), ask);
  report('HTTP query, ms', await timeEach(queries.slice(50), ask));
  server.kill();
  await once(server, 'close');
}

export async function timeTacit(place: Place, corpus: Corpus, report: Report): Promise<void> {
  await timeLibrary(place, corpus, report);
  await timeHttp(place, corpus, report);
  await timeMcp(
    place,
    {
      args: [CLI, 'mcp'],
      search: (server, query) => server.call('recall', { query }),
      save: (server, text) => server.call('remember', { text }),
    },
    corpus,
    report,
  );
  await timeProcesses(place, corpus, report);
}
