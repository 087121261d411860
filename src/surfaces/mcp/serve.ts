import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { limitOldGeneration, limitYoungGeneration } from '../../operations/heap.js';
import { stopSignal } from '../stop-signal.js';
import { createServer } from './server.js';
import { Workspaces } from './workspaces.js';

/** Serves until the client closes its end or sends a signal, then finishes the calls under way and exits. */
export async function serveMcp(): Promise<void> {
  const workspaces = new Workspaces(process.env);
  const running = new Set<Promise<unknown>>();
  let limiting: NodeJS.Immediate | undefined;
  const track = <T>(call: Promise<T>): Promise<T> => {
    running.add(call);
    return call.finally(() => {
      running.delete(call);
      // Every agent keeps a server. Its first answer does not wait for this.
      limiting ??= setImmediate(() => void Promise.all([limitOldGeneration(), limitYoungGeneration()]));
    });
  };
  const served = serveStdio(() => createServer(workspaces, track));
  const closed = new Promise((resolve) => process.stdin.once('close', resolve).once('end', resolve));
  await Promise.race([closed, stopSignal()]);
  await Promise.allSettled(running);
  await served.close();
  await workspaces.close();
  process.exit();
}
