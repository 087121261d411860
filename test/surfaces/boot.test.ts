import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.js';

function install() {
  const box = sandbox();
  const dist = join(box.root, 'install', 'dist');
  cpSync(dirname(CLI), dist, { recursive: true, filter: (path) => !path.includes('bytecode') });
  symlinkSync(resolve('node_modules'), join(dist, '..', 'node_modules'));
  const run = (...args) =>
    spawnSync(process.execPath, [join(dist, 'cli.cjs'), ...args], { cwd: box.cwd, env: box.env, encoding: 'utf8' });
  const cached = () =>
    join(
      dist,
      'bytecode',
      readdirSync(join(dist, 'bytecode')).find((name) => name.startsWith('list')),
    );
  box.tacit('remember', 'Kept');
  return { dist, cached, list: () => run('list').stdout };
}

test('a command gives the same answer without its cache, with it, and with a torn one', () => {
  const { cached, list } = install();
  const first = list();
  const sourceOnly = statSync(cached()).size;
  expect([first, list(), list()]).toEqual(Array(3).fill(expect.stringContaining('Kept')));
  expect(statSync(cached()).size).toBeGreaterThan(sourceOnly);

  for (const size of [sourceOnly + 1000, sourceOnly - 1000, 0]) {
    truncateSync(cached(), size);
    expect(list()).toBe(first);
  }
});

test('a cache is not used for another build in the same folder', () => {
  const { dist, list } = install();
  for (let run = 0; run < 2; run++) list();
  writeFileSync(join(dist, 'main.cjs'), 'console.log("another build")');

  expect(list()).toBe('another build\n');
});
