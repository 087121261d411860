import { delimiter } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { commitsIn, quietSandbox } from '../git/support.js';
import { condaPrograms } from '../support/tools.js';

// Debian's git is older than reftable.
beforeAll(() => void vi.stubEnv('PATH', condaPrograms('git', '2.56.0') + delimiter + process.env.PATH));

describe.for(['--object-format=sha256', '--ref-format=reftable'])('in a repository made with %s', (format) => {
  async function started() {
    const box = quietSandbox().at('formatted');
    box.git('init', format);
    box.commit('Start', { app: '1' });
    const memory = await box.open();
    await memory.capture();
    return { box, memory };
  }

  test("a task gets the commits made during it, and not others'", async () => {
    const { box, memory } = await started();
    const arrived = box.git('commit-tree', '-p', 'HEAD', '-m', 'Arrived', 'HEAD^{tree}');
    const { id } = await memory.startTask({ title: 'Work' });
    box.git('merge', '--ff-only', arrived);
    for (const subject of ['One', 'Two']) box.commit(subject);
    await memory.capture();
    expect((await commitsIn(memory)).filter(({ task }) => task === id).map(({ title }) => title)).toEqual([
      'One',
      'Two',
    ]);
  });

  test('a memory is unmerged until its deleted branch has been squashed', async () => {
    const { box, memory } = await started();
    box.git('checkout', '-b', 'feature');
    const { id } = await memory.remember({ text: 'The worker renders thumbnails' });
    box.commit('Work', { worker: 'render' });
    box.git('checkout', 'main');
    box.git('branch', '-D', 'feature');
    expect((await memory.show({ id })).unmerged).toBe('feature');
    box.commit('Squashed', { worker: 'render' });
    expect((await memory.show({ id })).unmerged).toBeUndefined();
  });
});
