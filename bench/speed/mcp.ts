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
  /** Lower for a product that takes a large part of a second a call. */
  calls?: number;
  search(server: Server, query: string): Promise<unknown>;
  save(server: Server, text: string): Promise<unknown>;
}

export interface Entrant {
  place: Place;
  product: McpProduct;
  report: Report;
}

/** The products take turns, so that a machine whose speed drifts slows them all alike. */
export async function timeStarts(entrants: Entrant[], { queries }: Corpus): Promise<void> {
  const starts = entrants.map((): number[] => []);
  for (const query of queries.slice(0, 15)) {
    for (const [at, { place, product }] of entrants.entries()) {
      let server: Server | undefined;
      starts[at]!.push(
        await timeOnce(async () => product.search((server = await startServer(place, product.args)), query)),
      );
      await server!.close();
    }
  }
  entrants.forEach(({ report }, at) => report('MCP start to first answer, ms', median(starts[at]!)));
}

/** Every product goes through these same steps. */
export async function timeMcp({ place, product, report }: Entrant, { queries, notes }: Corpus): Promise<void> {
  const { calls = 50 } = product;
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
