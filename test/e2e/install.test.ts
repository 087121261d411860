import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sandbox, texts } from '../support/sandbox.js';
import { toolsFolder } from '../support/tools.js';

const NODES = { 20: '20.20.2', 24: '24.24.0' };
const NODE_PACKAGE = `node-${process.platform}-${process.arch}`;

const run = async (command, args, options) =>
  (await promisify(execFile)(command, args, { maxBuffer: 2 ** 28, ...options })).stdout;

/** Without the variables through which an outer `npm run` would steer the inner install. */
const outer = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_(local_)?prefix|package|lifecycle)/.test(name)),
);

async function environmentFor(major) {
  const folder = toolsFolder(`node-${NODES[major]}`);
  const home = join(folder, 'node_modules', NODE_PACKAGE);
  if (!existsSync(home))
    await run('npm', ['install', '--prefix', folder, '--ignore-scripts', `${NODE_PACKAGE}@${NODES[major]}`], {
      env: outer,
    });
  // Where the driver has to be compiled, it is compiled without optimisation, which is several times quicker.
  return {
    ...outer,
    PATH: join(home, 'bin') + delimiter + outer.PATH,
    npm_config_nodedir: home,
    CFLAGS: '-O0',
    CXXFLAGS: '-O0',
    JOBS: 'max',
  };
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tacit-install-')));
const sources = {};

beforeAll(async () => {
  // A clone, because packing builds, and other suites are using this checkout's build.
  const clone = join(scratch, 'clone');
  await run('git', ['clone', '--quiet', '.', clone]);
  symlinkSync(resolve('node_modules'), join(clone, 'node_modules'));
  await run('npm', ['pack', '--pack-destination', scratch], { cwd: clone, env: outer });
  sources.tarball = join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith('.tgz')),
  );
  sources.git = `git+file://${clone}`;
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const every = [20, 24].flatMap((node) =>
  ['tarball', 'git'].flatMap((source) => ['local', 'global'].map((where) => [node, source, where])),
);
const usual = [
  [20, 'tarball', 'local'],
  [24, 'tarball', 'global'],
  [24, 'git', 'global'],
];

test.each(process.env.TACIT_TEST_EVERY_INSTALL ? every : usual)(
  'on Node %i, from a %s, a %s install runs the main job',
  { timeout: 900_000 },
  async (node, source, where) => {
    const box = sandbox();
    const env = await environmentFor(node);
    const prefix = box.at('prefix').cwd;
    box.at('prefix/lib');
    const flags = where === 'global' ? ['--global', '--install-links', '--prefix', prefix] : [];
    await run('npm', ['install', ...flags, sources[source]], { cwd: prefix, env });

    const command = join(prefix, where === 'global' ? 'bin' : 'node_modules/.bin', 'tacit');
    const options = { cwd: box.cwd, env: { ...box.env, PATH: env.PATH } };
    box.commit('Retry failed webhooks with backoff');
    await run(command, ['capture'], options);
    await run(command, ['remember', 'Webhooks must be idempotent'], options);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command, args: ['mcp'], ...options }));
    const reply = await client.callTool({ name: 'recall', arguments: { query: 'What do we know about webhooks?' } });
    await client.close();
    expect(texts(reply.structuredContent).sort()).toEqual([
      'Retry failed webhooks with backoff',
      'Webhooks must be idempotent',
    ]);
    // The checkout's driver reads what the installed one wrote.
    expect(box.tacit('list').results).toHaveLength(2);
    if (where === 'local') await useAsLibrary(prefix, options);
  },
);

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
