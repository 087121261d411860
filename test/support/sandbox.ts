import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { openMemory } from '../../src/index.js';

export const CLI = resolve('dist/cli.cjs');
export const LIBRARY = resolve('dist/index.cjs');

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tacit-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

export function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** The files under a folder whose bytes hold the text. */
export const filesHolding = (folder, needle) =>
  filesUnder(folder).filter((file) => readFileSync(file).includes(needle));

/** A working folder in a sandbox, with the ways to drive git and Tacit from it. */
function placeAt(cwd, env, node) {
  const options = (more = {}) => ({ cwd, ...more, env: { ...env, ...more.env } });
  const place = {
    cwd,
    git: (...args) => execFileSync('git', args, { ...options(), encoding: 'utf8', stdio: 'pipe' }).trim(),

    write(files) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(cwd, path)), { recursive: true });
        writeFileSync(join(cwd, path), content);
      }
    },

    /** Writes the files, commits everything and returns the sha. */
    commit(message, files = {}) {
      place.write(files);
      place.git('add', '--all');
      place.git('commit', '--quiet', '--allow-empty', '--message', message);
      return place.git('rev-parse', 'HEAD');
    },

    /** Runs the built command, and returns its status, stdout and stderr. */
    run: (args, more) => spawnSync(node, [CLI, ...args], { ...options(more), encoding: 'utf8', maxBuffer: 1e9 }),

    /** The same, where no file can pass 200 KB. That fails a write as a full disk does, and needs no privileges. */
    runOnSmallDisk: (args, more) =>
      spawnSync('sh', ['-c', `trap '' XFSZ; ulimit -f 400; exec "$@"`, 'sh', node, CLI, ...args], {
        ...options(more),
        encoding: 'utf8',
      }),

    /** Runs the built command with `--json`, and throws if it fails. */
    tacit(...args) {
      const { status, stdout, stderr } = place.run([...args, '--json']);
      if (status !== 0) throw new Error(`tacit ${args.join(' ')} exited with ${status}: ${stderr}`);
      return JSON.parse(stdout);
    },

    /** Starts Node with these arguments, until the test ends. */
    spawn(args, more) {
      const child = spawn(node, args, options(more));
      onTestFinished(() => void child.kill('SIGKILL'));
      return child;
    },

    /** The same, where `done` resolves to its status, stdout and stderr. */
    start(args, more) {
      const child = place.spawn(args, more);
      const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
      return { child, done: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
    },

    /** The library, in this process. */
    async open(more = {}) {
      const memory = await openMemory(options(more));
      onTestFinished(() => memory.close());
      return memory;
    },

    /** A real MCP client, connected to the built server. */
    async mcp(more, client = new Client({ name: 'test', version: '1' })) {
      await client.connect(new StdioClientTransport({ command: node, args: [CLI, 'mcp'], ...options(more) }));
      onTestFinished(() => client.close());
      return client;
    },
  };
  return place;
}

/** A fresh home folder and git configuration. It starts in `project`, a repository without commits. */
export function sandbox(variables = {}, root = scratchFolder(), node = process.execPath) {
  const env = {
    PATH: process.env.PATH,
    HOME: join(root, 'home'),
    TACIT_HOME: join(root, 'tacit'),
    TACIT_WORKER: 'false',
    GIT_CONFIG_NOSYSTEM: '1',
    ...variables,
  };
  mkdirSync(env.HOME);
  const gitConfig =
    '[user]\nname = Test Author\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n';
  writeFileSync(join(env.HOME, '.gitconfig'), gitConfig);
  const at = (path) => {
    mkdirSync(resolve(root, path), { recursive: true });
    return placeAt(resolve(root, path), env, node);
  };
  const repository = (path) => {
    const place = at(path);
    place.git('init', '--quiet');
    return place;
  };
  return { ...repository('project'), root, env, at, repository };
}

export const texts = ({ results }) => results.map((result) => result.text);
