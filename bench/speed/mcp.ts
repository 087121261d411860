import type { Corpus } from './corpus.js';
import {
  median,
  type Place,
  type Report,
  residentMegabytes,
  type Server,
  startServer,
  timeEach,
  timeOnce,
} from './timing.js';

export interface McpProduct {
  args: string[];
  search(server: Server, query: string): Promise<unknown>;
  save(server: Server, text: string): Promise<unknown>;
}

/** Every product goes through these same steps. `calls` is lower for one that takes a large part of a second a call. */
export async function timeMcp(
  place: Place,
  product: McpProduct,
  { queries, notes }: Corpus,
  report: Report,
  calls = 50,
): Promise<void> {
  const starts: number[] = [];
  for (const query of queries.slice(0, 15)) {
    let server: Server | undefined;
    starts.push(await timeOnce(async () => product.search((server = await startServer(place, product.args)), query)));
    await server!.close();
  }
  report('MCP start to first answer, ms', median(starts));

  const server = await startServer(place, product.args);
  await timeEach(queries.slice(0, calls), (query) => product.search(server, query));
  report('MCP query, ms', await timeEach(queries.slice(-calls), (query) => product.search(server, query)));
  report('MCP resident, MB', residentMegabytes(server.pid));
  report(
    'MCP save, ms',
    await timeEach(notes.slice(0, calls), (text) =>
      product.save(server, `${text} (${place.env.TACIT_EMBEDDER ?? 'peer'})`),
    ),
  );
  await server.close();
}
