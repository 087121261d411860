// Whether ten times the input costs about ten times the work. Each row ends at a stated limit, where there is one.
// npx tsx bench/scaling.ts <repository> [<pattern of rows>]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Memory } from '../src/index.js';
import { openMemory, placeIn } from './speed/built.js';
import { runHook, transcriptLine } from './speed/claude-code.js';
import { loadCorpus } from './speed/corpus.js';
import { median, type Place, timeOnce } from './speed/timing.js';

const RUNS = 3;
const [repository, only = ''] = process.argv.slice(2);
const records = [...loadCorpus([repository!]).records(50_000)];
const prose = records.map(({ text }) => text).join('\n');

/** Prepares, untimed, an input of a size in a fresh project, and returns the work on it. */
type Case = (size: number, memory: Memory, place: Place) => Promise<() => unknown> | (() => unknown);

/** Real text, and the shapes that make careless patterns quadratic. All sizes are in bytes. */
const SHAPES: Record<string, (size: number) => string> = {
  prose: (size) => prose.slice(0, size * 0.98),
  'one word': (size) => 'aB'.repeat(size / 2),
  spaces: (size) => `a${' '.repeat(size - 2)}b`,
  dots: (size) => 'a.'.repeat(size / 2),
  'near secrets': (size) => 'password: "'.repeat(size / 11),
  reversals: (size) => 'we use a not b and '.repeat(size / 19),
  Chinese: (size) =>
    Array.from({ length: size / 3 }, (_, at) => String.fromCharCode(0x4e00 + (at ** 2 % 5003))).join(''),
};

function stopAfter(place: Place, texts: string[]): () => string {
  const path = join(place.env.HOME!, 'transcript.jsonl');
  writeFileSync(path, texts.map((text, at) => transcriptLine(at % 2 ? 'assistant' : 'user', text)).join(''));
  return () => runHook(place, 'stop', 'one', { transcript_path: path });
}

const sourceOf = (size: number): string =>
  Array.from({ length: size / 50 }, (_, at) => `function f${at}(a) {\n  return a + ${at};\n}\n`.padStart(50)).join('');

const TEXT_CASES: Record<string, [most: number, (text: string, ...rest: [Memory, Place]) => ReturnType<Case>]> = {
  Remember: [1e6, (text, memory) => () => memory.remember({ text })],
  'Recall a memory': [
    1e6,
    (text, memory) => memory.remember({ text: `quokka\n${text}` }).then(() => () => memory.recall({ query: 'quokka' })),
  ],
  Query: [1e5, (query, memory) => () => memory.recall({ query })],
  'Prompt hook': [1e6, (prompt, _, place) => () => runHook(place, 'prompt', 'one', { prompt })],
  'Stop hook, one turn': [1e6, (text, _, place) => stopAfter(place, [text, text])],
};

const CASES: Record<string, [most: number, Case]> = {
  'Files of a memory': [
    1e5,
    (size, memory) => () =>
      memory.remember({ text: 'Moved', files: Array.from({ length: size }, (_, at) => `src/${at}.ts`) }),
  ],
  'Bytes of a cited file, verified after an edit': [
    4e6,
    async (size, memory, { cwd }) => {
      writeFileSync(join(cwd, 'code.js'), sourceOf(size));
      await memory.remember({ text: 'It adds', citations: ['code.js#f9'] });
      writeFileSync(join(cwd, 'code.js'), `// Moved.\n${sourceOf(size).replace('a + 9;', 'a - 9;')}`);
      return () => memory.verify();
    },
  ],
  'Bytes of a memory file, edited': [
    1e6,
    async (size, memory) => {
      const path = '/memories/repo/plan.md';
      await memory.writeFile({ path, text: `quokka ${SHAPES.prose!(size)}` });
      return () => memory.files({ command: 'str_replace', path, old_str: 'quokka', new_str: 'wombat' });
    },
  ],
  'Turns of a transcript': [
    1e4,
    (size, _, place) =>
      stopAfter(
        place,
        records.slice(0, size).map(({ text }) => text),
      ),
  ],
  'Records imported': [5e4, (size, memory) => () => memory.import({ records: records.slice(0, size) })],
};

const WHOLE_STORE: Record<string, (memory: Memory, place: Place, size: number) => unknown> = {
  exported: (memory, { env }) => memory.exportFile({ file: join(env.HOME!, 'bundle') }),
  'cleared and restored': (memory) => memory.clear().then(() => memory.restore()),
  pruned: (memory) => memory.prune({ max: 0 }),
  forgotten: (memory, _, size) => memory.forget({ id: records.slice(0, size).map(({ ref }) => ref) }),
};

for (const [name, work] of Object.entries(WHOLE_STORE))
  CASES[`Records ${name}`] = [
    1e4,
    (size, memory, place) =>
      memory.import({ records: records.slice(0, size) }).then(() => () => work(memory, place, size)),
  ];
for (const [name, [most, prepare]] of Object.entries(TEXT_CASES))
  for (const [shape, make] of Object.entries(SHAPES))
    CASES[`${name}, bytes of ${shape}`] = [most, (size, ...rest) => prepare(make(size), ...rest)];

async function timeCase(prepare: Case, size: number): Promise<number> {
  const scratch = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
  const place = placeIn(scratch);
  execFileSync('git', ['init', '--quiet', place.cwd]);
  const memory = await openMemory(place);
  try {
    await memory.import({ records: records.slice(-100) });
    return await timeOnce(await prepare(size, memory, place));
  } finally {
    await memory.close();
    rmSync(scratch, { recursive: true });
  }
}

console.log('| Input | Largest | A tenth of it, ms | All of it, ms | Ratio |\n| --- | --- | --- | --- | --- |');
for (const [name, [most, prepare]] of Object.entries(CASES).filter(([name]) => new RegExp(only).test(name))) {
  const [small, large]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    small.push(await timeCase(prepare, most / 10));
    large.push(await timeCase(prepare, most));
  }
  const figures = [median(small), median(large), median(large) / median(small)].map((each) => each.toFixed(1));
  console.log(`| ${[name, most.toLocaleString('en'), ...figures].join(' | ')} |`);
}
