// The built package, as users run it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Place, Server } from './timing.js';

export const CLI = resolve('dist/cli.cjs');

export const { openMemory } = createRequire(import.meta.url)(
  resolve('dist/index.cjs'),
) as typeof import('../../src/index.js');

/** A project and a home in a folder. There is no worker, so that nothing runs beside what is being timed. */
export function placeIn(folder: string): Place {
  const [cwd, HOME] = [join(folder, 'project'), join(folder, 'home')];
  for (const made of [cwd, HOME]) mkdirSync(made, { recursive: true });
  const env = { PATH: process.env.PATH!, HOME, TACIT_HOME: join(HOME, 'tacit') };
  return { cwd, env: { ...env, TACIT_WORKER: 'false', TACIT_EMBEDDER: 'none' } };
}

export async function startHttp(place: Place): Promise<Server> {
  const child = spawn(process.execPath, [CLI, 'serve', '0'], { ...place, stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = (await once(createInterface(child.stdout), 'line')) as [string];
  const headers = { authorization: `Bearer ${/token=([\w-]+)/.exec(line)![1]}` };
  return {
    pid: child.pid!,
    async call(name, input) {
      const url = new URL(`/api/${name}?yes=true`, /http\S+/.exec(line)![0]);
      const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(input) });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    async close() {
      child.kill();
      await once(child, 'close');
    },
  };
}
