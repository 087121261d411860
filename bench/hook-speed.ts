// Times the hooks that speed.ts does not: a prompt that matches a conversation, and a stop that starts a worker.
// The 10,000 memories are the chats, and real commit messages for the rest.
// Usage: npm run build && npx tsx bench/hook-speed.ts <git repository>...
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHATS, HookedProject } from './chats/hooks.js';
import data from './data/chats.json' with { type: 'json' };
import { loadCorpus } from './speed/corpus.js';
import { embed } from './speed/tacit.js';
import { median, runNode, timeOnce } from './speed/timing.js';

const SIZE = 10_000;
const RUNS = 21;

const project = new HookedProject();
const corpus = loadCorpus(process.argv.slice(2));
let sessions = 0;

/** Each run is paired with a bare Node, so that a busy machine slows both. */
async function measure(name: string, prepare: (run: number) => [event: string, fields: object]): Promise<void> {
  const [bare, hook]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const [event, fields] = prepare(run);
    bare.push(await timeOnce(() => runNode(project, ['-e', '0'])));
    hook.push(await timeOnce(() => project.hook(event, `timed-${sessions++}`, fields)));
  }
  console.log(`${name}: ${median(hook).toFixed(0)} ms, ${(median(hook) / median(bare)).toFixed(2)} x node -e 0`);
}

try {
  const file = join(project.env.HOME!, 'commits.jsonl');
  writeFileSync(file, [...corpus.records(SIZE - CHATS.flat().length)].map((each) => JSON.stringify(each)).join('\n'));
  project.tacit(['import', file]);
  project.capture(CHATS);
  await embed(project, true);
  for (const embedder of ['local', 'none']) {
    project.env.TACIT_EMBEDDER = embedder;
    await measure(`Prompt about chats, embedder ${embedder}`, (run) => [
      'prompt',
      { prompt: data.cases[run]!.reports.named },
    ]);
  }
  project.env.TACIT_EMBEDDER = 'local';
  delete project.env.TACIT_WORKER;
  await measure('Stop with a worker', (run) => [
    'stop',
    { transcript_path: project.write(`stop-${run}`, CHATS[run]!.slice(0, 2)) },
  ]);
} finally {
  project.remove();
}
