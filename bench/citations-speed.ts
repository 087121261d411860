// What checking citations costs. It cites 1,000 ranges of 15 lines at an earlier commit and checks them at the newest.
//   npm run build && npx tsx bench/citations-speed.ts <clone> [commits back]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { git } from './citations/cases.js';
import { inClone } from './citations/checkout.js';
import { median } from './speed/timing.js';

const [CITATIONS, LINES, QUERIES] = [1000, 15, 200];
const [repository, back = '100'] = process.argv.slice(2);
if (!repository) throw new Error('Usage: citations-speed.ts <clone> [commits back]');
const [base, newest] = git(repository, 'rev-parse', `HEAD~${back}`, 'HEAD').split('\n') as [string, string];

/** Ranges spread evenly over the source files. */
function placesIn(folder: string): string[] {
  const paths = git(folder, 'ls-files', '-z', '*.py', '*.ts', '*.c', '*.go', '*.rs').split('\0').filter(Boolean);
  const all = paths.flatMap((path) => {
    const count = Math.floor(readFileSync(join(folder, path), 'utf8').trimEnd().split('\n').length / LINES);
    return Array.from({ length: count }, (_, index) => `${path}:${index * LINES + 1}-${(index + 1) * LINES}`);
  });
  return Array.from({ length: CITATIONS }, (_, index) => all[Math.floor((index * all.length) / CITATIONS)]!);
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** On a busy machine, the processor time says more than the clock does. */
async function costOf(work: () => Promise<unknown>): Promise<string> {
  const before = process.cpuUsage();
  const elapsed = await timed(work);
  const { user, system } = process.cpuUsage(before);
  return `${elapsed.toFixed(0)} ms (CPU ${((user + system) / 1000).toFixed(0)} ms)`;
}

await inClone(repository, base, async ({ folder, memory, goTo }) => {
  // Each query finds three memories: with a citation each under one word, and without under the other.
  const records = placesIn(folder).flatMap((place, index) => {
    const text = (word: string): string =>
      `${word}${index % 333} ${['alpha holds', 'beta matters', 'gamma applies'][index % 3]} ${place}`;
    return [
      { ref: `cited-${index}`, text: text('cited'), citations: [place] },
      { ref: `plain-${index}`, text: text('plain') },
    ];
  });
  await memory.import({ records });
  goTo(newest);
  await sleep(100);

  const recallTimes = async (word: string): Promise<number> => {
    const times: number[] = [];
    for (let index = 0; index < QUERIES; index++)
      times.push(await timed(() => memory.recall({ query: `${word}${index}` })));
    return median(times);
  };
  const first = await costOf(() => memory.verify());
  const again = await costOf(() => memory.verify());
  await recallTimes('plain');
  const [cited, plain] = [await recallTimes('cited'), await recallTimes('plain')];

  const citations = (await memory.verify()).results.flatMap((result) => result.citations);
  const count = (state: string): number => citations.filter((citation) => citation.state === state).length;
  console.log(`${citations.length} citations in ${new Set(citations.map(({ path }) => path)).size} files:`);
  console.log(`${count('valid')} valid, ${count('changed')} changed, ${count('gone')} gone`);
  console.table({
    'verify, nothing checked before': first,
    'verify again': again,
    'recall of 3 cited memories, median': `${cited.toFixed(2)} ms`,
    'recall of 3 without citations, median': `${plain.toFixed(2)} ms`,
  });
});
