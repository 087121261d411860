// Times `tacit capture` against the `git log` call that reads the same history, then takes a store of 100,000
// records through a bundle and back, and times the git hooks.
// Usage: npm run build && npx tsx bench/capture.ts <repository of 50,000 commits or more>
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const RECORDS = 100_000;
const COMMITS = 21;
const CLI = resolve('dist/cli.cjs');
const source = process.argv[2];
if (!source) throw new Error('Give the path of a git repository.');

const root = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
const env = {
  PATH: process.env.PATH,
  HOME: root,
  TACIT_HOME: join(root, 'tacit'),
  TACIT_KEY: randomBytes(32).toString('hex'),
  TACIT_EMBEDDER: 'none',
  TACIT_WORKER: 'false',
};
const [history, copy, hooked] = ['history', 'copy', 'hooked'].map((name) => join(root, name));
const usageFile = join(root, 'usage.json');
const probe = join(root, 'probe.cjs');

const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, env, stdio: 'ignore' });

function seconds(work: () => unknown): number {
  const started = performance.now();
  work();
  return (performance.now() - started) / 1000;
}

function tacit(cwd: string, ...args: string[]) {
  const started = performance.now();
  const done = spawnSync(process.execPath, ['--require', probe, CLI, ...args, '--json'], {
    cwd,
    env,
    encoding: 'utf8',
  });
  const time = (performance.now() - started) / 1000;
  if (done.status !== 0) throw new Error(done.stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(usageFile, 'utf8'));
  const cost = `${time.toFixed(2)} s (${((userCPUTime + systemCPUTime) / 1e6).toFixed(2)} s of Node's CPU), ${Math.round(maxRSS / 1024)} MB`;
  return { ...JSON.parse(done.stdout), time, cost };
}

function timeCapture(): number {
  git(root, 'clone', '--quiet', '--shared', '--no-checkout', resolve(source), history);
  const log = seconds(() => git(history, 'log', '-z', '--name-only', '--no-renames', '--format=%H%an%ae%at%B'));
  const { captured, cost } = tacit(history, 'capture');
  console.log(`git log: ${log.toFixed(2)} s`);
  console.log(
    `capture of ${captured} commits: ${cost}; the target is ${(2 * log + captured / 10_000).toFixed(2)} s, 300 MB`,
  );
  console.log(`capture with nothing new: ${tacit(history, 'capture').cost}`);
  return captured;
}

function plainExport(cwd: string): Buffer {
  tacit(cwd, 'export', join(root, 'plain.jsonl'), '--plain');
  return readFileSync(join(root, 'plain.jsonl'));
}

/** The store is filled up with its own messages under other refs. */
function timeBundle(captured: number): void {
  const lines = plainExport(history).toString().trimEnd().split('\n');
  const notes = Array.from({ length: Math.max(0, RECORDS - captured) }, (_, index) =>
    JSON.stringify({ ref: `note-${index}`, text: JSON.parse(lines[index % lines.length]).text }),
  );
  writeFileSync(join(root, 'notes.jsonl'), notes.join('\n'));
  tacit(history, 'import', join(root, 'notes.jsonl'));

  const bundle = join(root, 'bundle');
  const { exported, cost } = tacit(history, 'export', bundle);
  console.log(`export of ${exported} records: ${cost}; ${(statSync(bundle).size / 2 ** 20).toFixed(1)} MB on disk`);
  mkdirSync(copy);
  console.log(`import: ${tacit(copy, 'import', bundle).cost}`);
  const [before, after] = [history, copy].map((cwd) => createHash('sha256').update(plainExport(cwd)).digest('hex'));
  if (before !== after) throw new Error('The imported store differs from the exported one.');
  console.log('the two stores are the same, byte for byte in a plain export');
}

function timeHooks(): void {
  git(root, 'init', '--quiet', hooked);
  const median = (prepare = () => {}) => {
    const times = Array.from({ length: COMMITS }, () => {
      prepare();
      const time = seconds(() => git(hooked, 'commit', '--allow-empty', '--message', 'Change'));
      // The capture in the background would slow the next commit.
      spawnSync('sleep', ['0.5']);
      return time;
    });
    return `${Math.round(times.sort((a, b) => a - b)[COMMITS >> 1] * 1000)} ms`;
  };
  console.log(`commit without hooks: ${median()}`);
  tacit(hooked, 'setup', '--yes');
  console.log(`commit with hooks: ${median()}`);
  console.log(`commit with a pending note: ${median(() => tacit(hooked, 'task', 'note', '--commit', 'Why'))}`);
}

try {
  writeFileSync(join(root, '.gitconfig'), '[user]\nname = Test Author\nemail = dev@example.com\n');
  writeFileSync(
    probe,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())));`,
  );
  timeBundle(timeCapture());
  timeHooks();
} finally {
  rmSync(root, { recursive: true, force: true });
}
