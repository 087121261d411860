import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.js';

const DRIVER = 'node_modules/better-sqlite3-multiple-ciphers';

function install({ ownDriver = false } = {}) {
  const box = sandbox();
  const dist = join(box.root, 'install', 'dist');
  cpSync(dirname(CLI), dist, { recursive: true, filter: (path) => !path.includes('bytecode') });
  const driver = join(dist, '..', DRIVER);
  if (ownDriver) {
    for (const part of ['package.json', 'lib']) cpSync(resolve(DRIVER, part), join(driver, part), { recursive: true });
    symlinkSync(resolve(DRIVER, 'prebuilds'), join(driver, 'prebuilds'));
  } else symlinkSync(resolve('node_modules'), join(dist, '..', 'node_modules'));
  const run = (...args) =>
    spawnSync(process.execPath, [join(dist, 'cli.cjs'), ...args], { cwd: box.cwd, env: box.env, encoding: 'utf8' });
  const cached = () =>
    join(
      dist,
      'bytecode',
      readdirSync(join(dist, 'bytecode')).find((name) => name.startsWith('recall')),
    );
  box.tacit('remember', 'Kept');
  return { dist, driver, cached, recall: () => run('recall', 'kept').stdout };
}

test('a command gives the same answer without its cache, with it, and with a torn one', () => {
  const { cached, recall } = install();
  const first = recall();
  const sourceOnly = statSync(cached()).size;
  expect([first, recall(), recall()]).toEqual(Array(3).fill(expect.stringContaining('Kept')));
  expect(statSync(cached()).size).toBeGreaterThan(sourceOnly);

  for (const size of [sourceOnly + 1000, sourceOnly - 1000, 0]) {
    truncateSync(cached(), size);
    expect(recall()).toBe(first);
  }
});

test('a cache is not used for another build in the same folder', () => {
  const { dist, recall } = install();
  for (let run = 0; run < 2; run++) recall();
  writeFileSync(join(dist, 'main.cjs'), 'console.log("another build")');

  expect(recall()).toBe('another build\n');
});

test("the driver's scripts are cached, but not past an upgrade of it", () => {
  const { driver, cached, recall } = install({ ownDriver: true });
  expect([recall(), recall(), recall()]).toEqual(Array(3).fill(expect.stringContaining('Kept')));
  expect(readFileSync(cached(), 'utf8')).toContain('Database.prototype.pragma');
  appendFileSync(join(driver, 'lib/database.js'), '\nconsole.log("upgraded");');

  expect(recall()).toContain('upgraded');
});

test('without its driver a hook still exits 0, and a command names what is missing', () => {
  const box = sandbox();
  box.tacit('remember', 'The port is 8080');
  const cli = join(box.root, 'bare/cli.cjs');
  cpSync(resolve('dist'), join(cli, '..'), { recursive: true, filter: (path) => !path.includes('bytecode') });
  const input = JSON.stringify({ session_id: 'one', cwd: box.cwd, prompt: 'Which port do we use?' });
  const run = (...args) =>
    spawnSync(process.execPath, [cli, ...args], { cwd: box.cwd, env: box.env, input, encoding: 'utf8' });

  expect(run('hook', 'claude', 'prompt')).toMatchObject({ status: 0, stdout: '' });
  expect(run('list')).toMatchObject({ status: 1, stderr: expect.stringContaining('better-sqlite3-multiple-ciphers') });
});
