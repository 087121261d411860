import { join } from 'node:path';
import type { Corpus } from './corpus.js';
import type { Entrant, McpProduct } from './mcp.js';
import { type Place, type Report, type Server, startServer, timeOnce } from './timing.js';

interface Peer extends McpProduct {
  fill(server: Server, texts: string[]): Promise<unknown>;
}

/** Keeps titles and names unique, also in a store that an earlier run filled. */
let number = Date.now() % 1e9;

function peersIn(folder: string): Record<string, Peer> {
  const entry = (name: string): string[] => [join(folder, 'node_modules', name, 'dist', 'index.js')];
  // It takes 50 to 5,000 characters, and refuses a repeated title or text.
  const store = (server: Server, text: string): Promise<unknown> =>
    server.call('memory_storeKnowledge', {
      title: `${text.split('\n')[0]!.slice(0, 80)} ${++number}`.padEnd(10, '.'),
      content: `${text.slice(0, 4900)} ${number}`.padEnd(50, '.'),
    });
  const create = (server: Server, texts: string[]): Promise<unknown> =>
    server.call('create_entities', {
      entities: texts.map((text) => ({ name: `note ${++number}`, entityType: 'note', observations: [text] })),
    });
  return {
    '@ai-devkit/memory': {
      args: entry('@ai-devkit/memory'),
      search: (server, query) => server.call('memory_searchKnowledge', { query, limit: 3 }),
      save: store,
      async fill(server, texts) {
        let refused = 0;
        for (const text of texts) await store(server, text).catch(() => refused++);
        if (refused > texts.length / 100) throw new Error(`@ai-devkit/memory refused ${refused} records`);
      },
    },
    '@modelcontextprotocol/server-memory': {
      args: entry('@modelcontextprotocol/server-memory'),
      calls: 10,
      search: (server, query) => server.call('search_nodes', { query }),
      save: (server, text) => create(server, [text]),
      async fill(server, texts) {
        for (let start = 0; start < texts.length; start += 5000) await create(server, texts.slice(start, start + 5000));
      },
    },
  };
}

const homeOf = ({ cwd, env }: Place): Place => ({
  cwd,
  env: { PATH: env.PATH!, HOME: env.HOME!, MEMORY_FILE_PATH: join(env.HOME!, 'memory.jsonl') },
});

type ReportFor = (product: string) => Report;

export async function fillPeers(
  folder: string,
  place: Place,
  corpus: Corpus,
  size: number,
  reportFor: ReportFor,
): Promise<void> {
  const texts = [...corpus.records(size)].map(({ text }) => text);
  for (const [name, peer] of Object.entries(peersIn(folder))) {
    const server = await startServer(homeOf(place), peer.args);
    reportFor(name)('Import, records/s', (size / (await timeOnce(() => peer.fill(server, texts)))) * 1000);
    await server.close();
  }
}

export const peerEntrants = (folder: string, place: Place, reportFor: ReportFor): Entrant[] =>
  Object.entries(peersIn(folder)).map(([name, product]) => ({
    place: homeOf(place),
    product,
    report: reportFor(name),
  }));
