// Times how long a hook holds up an agent when something is in its way.
// Usage: npm run build && npx tsx bench/hook-faults.ts
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { Workspace } from '../src/operations/workspace/workspace.js';
import { HookedProject } from './chats/hooks.js';
import { median, timeOnce } from './speed/timing.js';

const RUNS = 9;
const KEY = 'ab'.repeat(32);

async function measure(name: string, project: HookedProject, event: string, input?: string): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const child = spawn(process.execPath, [resolve('dist/cli.cjs'), 'hook', 'claude', event], {
      cwd: project.cwd,
      env: project.env,
    });
    if (input !== undefined) child.stdin.end(input);
    times.push(await timeOnce(() => once(child, 'close')));
    if (child.exitCode !== 0) throw new Error(`${name}: exited with ${child.exitCode}`);
  }
  console.log(`${name}: median ${median(times).toFixed(0)} ms, at most ${Math.max(...times).toFixed(0)} ms`);
}

async function inProject(env: Record<string, string>, use: (project: HookedProject, payload: string) => Promise<void>) {
  const project = new HookedProject();
  try {
    Object.assign(project.env, { TACIT_EMBEDDER: 'none' }, env);
    project.tacit(['remember', 'The staging database listens on port 6543.']);
    const prompt = 'Which port does the staging database listen on?';
    const transcript_path = project.write('chat', [prompt, 'It listens on port 6543.']);
    await use(project, JSON.stringify({ session_id: 'chat', cwd: project.cwd, prompt, transcript_path }));
  } finally {
    project.remove();
  }
}

await inProject({ TACIT_KEY: KEY }, async (project, payload) => {
  await measure('Malformed input', project, 'prompt', '{"prompt": "tor');
  await measure('Input never comes', project, 'prompt');
  const workspace = await Workspace.open(
    { cwd: project.cwd, env: project.env },
    { surface: 'library', author: 'user' },
  );
  (await workspace.storeFor('repo')).lock();
  for (const event of ['start', 'prompt', 'stop']) await measure(`Store locked, ${event}`, project, event, payload);
  await workspace.close();
  delete project.env.TACIT_KEY;
  await measure('Key missing', project, 'prompt', payload);
});

await inProject({ TACIT_KEY_COMMAND: `sleep \${DELAY:-0}; echo ${KEY}` }, async (project, payload) => {
  project.env.DELAY = '8';
  await measure('Key command hangs', project, 'prompt', payload);
});
