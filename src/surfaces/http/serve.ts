import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { codeOf, messageOf, TacitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { keepDraining } from '../../operations/jobs/background.js';
import { Workspace } from '../../operations/workspace/workspace.js';
import { createApp } from './app.js';
import { newToken } from './guards.js';

const HOST = '127.0.0.1';
/** Room for the longest query with every byte escaped. */
const HEADER_BYTES = 4 * LIMITS.queryBytes;
const CLOSING_PATIENCE_MS = 2000;

interface RunningServer {
  /** The web app's address, with the token. */
  url: string;
  /** An address that works once. Other users of a machine can read a browser's arguments, so the token stays out of them. */
  launchUrl(): string;
  close(): Promise<void>;
}

/** Answers give paths from the project's root, so requests are read from there, wherever the server was started. */
const openAtRoot = ({ project, cwd, env }: Workspace): Promise<Workspace> =>
  Workspace.open({ cwd: project?.root ?? cwd ?? null, env }, { surface: 'http', author: 'user' });

export async function startServer(startedIn: Workspace, port: number): Promise<RunningServer> {
  const workspace = await openAtRoot(startedIn);
  const [token, tickets] = [newToken(), new Set<string>()];
  const listener = getRequestListener(createApp(workspace, token, tickets).fetch, { overrideGlobalObjects: false });
  const server = createServer({ maxHeaderSize: HEADER_BYTES }, (request, response) => void listener(request, response));
  await once(server.listen(port, HOST), 'listening').catch((cause: unknown) => {
    const reason = codeOf(cause) === 'EADDRINUSE' ? 'is in use' : `cannot be opened: ${messageOf(cause)}`;
    throw new TacitError('unavailable', `Port ${port} ${reason}.`, {
      hint: 'Name another, or 0 for a free one.',
      cause,
    });
  });
  keepDraining(workspace);
  const bound = server.address() as AddressInfo;
  const origin = `http://${bound.address}:${bound.port}`;
  return {
    url: `${origin}/?token=${token}`,
    launchUrl() {
      const ticket = newToken();
      tickets.add(ticket);
      return `${origin}/launch/${ticket}`;
    },
    async close() {
      setTimeout(() => server.closeAllConnections(), CLOSING_PATIENCE_MS).unref();
      await once(server.close(), 'close');
      await workspace.close();
    },
  };
}
