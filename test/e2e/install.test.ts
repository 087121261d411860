import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { filesUnder, sandbox, texts } from '../support/sandbox.js';
import { pathWithOnly } from '../support/system-packages.js';

const run = async (command, args, options) =>
  (await promisify(execFile)(command, args, { maxBuffer: 2 ** 28, ...options })).stdout;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tacit-install-')));
// A clone, because installing builds, and other suites are using this checkout's build.
const clone = join(scratch, 'clone');
const sources = { git: `git+file://${clone}` };

// No install can compile anything, since neither Python, make nor a compiler is on this path.
const PATH = pathWithOnly(join(scratch, 'bin'), ['node', 'npm', 'git', 'sh', 'basename', 'sed', 'uname']);

/** Without the variables through which an outer `npm run` would steer the inner install. */
const outer = Object.entries(process.env).filter(
  ([name]) => !/^npm_(config_(local_)?prefix|package|lifecycle)/.test(name),
);
const npm = (cwd, ...args) => run('npm', args, { cwd, env: { ...Object.fromEntries(outer), PATH } });

beforeAll(async () => {
  await run('git', ['clone', '--quiet', '.', clone]);
  await npm(clone, 'ci');
  sources.tarball = join(clone, (await npm(clone, 'pack', '--silent')).trim());
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function runsMainJob(command, ...args) {
  const box = sandbox({ PATH });
  const options = { cwd: box.cwd, env: box.env };
  box.commit('Retry failed webhooks with backoff');
  await run(command, [...args, 'capture'], options);
  await run(command, [...args, 'remember', 'Webhooks must be idempotent'], options);
  const client = await box.mcp({ command, args: [...args, 'mcp'] });
  const reply = await client.callTool({ name: 'recall', arguments: { query: 'What do we know about webhooks?' } });
  expect(texts(reply.structuredContent).sort()).toEqual([
    'Retry failed webhooks with backoff',
    'Webhooks must be idempotent',
  ]);
  return options;
}

test('a clone runs the main job after `npm ci`', () => runsMainJob('node', join(clone, 'dist/cli.cjs')));

test.for(['tarball', 'git'])('a global install from a %s runs the main job', { timeout: 900_000 }, async (source) => {
  const prefix = join(scratch, `global-${source}`);
  mkdirSync(join(prefix, 'lib'), { recursive: true });
  await npm(prefix, 'install', '--global', '--install-links', '--prefix', prefix, sources[source]);
  const bytes = filesUnder(prefix).reduce((sum, file) => sum + statSync(file).size, 0);
  console.log(`Installed from a ${source}: ${(bytes / 1e6).toFixed(1)} MB`);
  await runsMainJob(join(prefix, 'bin/tacit'));
});

test.for(['tarball', 'git'])('a project uses the library from a %s', { timeout: 900_000 }, async (source) => {
  const project = join(scratch, `project-${source}`);
  mkdirSync(project);
  await npm(project, 'install', sources[source]);
  await npm(project, 'install-scripts', 'deny', 'better-sqlite3-multiple-ciphers');
  if (source === 'tarball') await npm(project, 'ci');
  await useAsLibrary(project, await runsMainJob(join(project, 'node_modules/.bin/tacit')));
});

async function useAsLibrary(prefix, options) {
  const program = `import { openMemory } from 'tacit-memory';
    const memory = await openMemory();
    const { results } = await memory.recall({ query: 'idempotent' });
    console.log(results[0]?.text.length);
    // @ts-expect-error A query is required.
    await memory.recall({}).catch(() => undefined);
    await memory.close();`;
  for (const name of ['use.mjs', 'use.mts']) writeFileSync(join(prefix, name), program);
  expect(await run('node', [join(prefix, 'use.mjs')], options)).toBe('27\n');
  const types = ['--types', 'node', '--typeRoots', dirname(resolve('node_modules/@types/node'))];
  await run(
    resolve('node_modules/.bin/tsc'),
    ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', ...types, 'use.mts'],
    { cwd: prefix },
  );
}
