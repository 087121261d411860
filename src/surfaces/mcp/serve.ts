import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createServer } from './server.js';
import { Workspaces } from './workspaces.js';
import { stopSignal } from '../stop-signal.js';

/** Serves until the client closes its end or sends a signal, then finishes the calls under way and exits. */
export async function serveMcp(): Promise<void> {
  const workspaces = new Workspaces(process.env);
  const running = new Set<Promise<unknown>>();
  const track = <T>(call: Promise<T>): Promise<T> => {
    running.add(call);
    return call.finally(() => running.delete(call));
  };
  const served = serveStdio(() => createServer(workspaces, track));
  const closed = new Promise((resolve) => process.stdin.once('close', resolve).once('end', resolve));
  await Promise.race([closed, stopSignal()]);
  await Promise.allSettled(running);
  await served.close();
  await workspaces.close();
  process.exit();
}
