import { describe, expect, test } from 'vitest';
import { RETRY } from '../standing/support.js';
import { quietSandbox } from './support.js';

const SETTINGS = {
  'blame.ignoreRevsFile': '.git-blame-ignore-revs',
  'color.ui': 'always',
  'diff.algorithm': 'patience',
  'diff.noprefix': 'true',
  'diff.renames': 'copies',
  'diff.srcPrefix': 'old/',
  'grep.patternType': 'perl',
  'log.follow': 'true',
  'log.showSignature': 'true',
  'submodule.recurse': 'true',
};

function configured() {
  const box = quietSandbox();
  for (const setting of Object.entries(SETTINGS)) box.git('config', ...setting);
  const fillers = Array.from({ length: 70 }, (_, n) => [`lib/${n}.ts`, '']);
  box.commit('Start', { ...Object.fromEntries(fillers), 'src/retry.ts': RETRY });
  return box;
}

describe("the user's git settings do not matter", () => {
  test.each(['src/retry.ts:2', 'src/retry.ts', 'src'])('to tracing %s', async (target) => {
    const memory = await configured().open();
    expect((await memory.why({ target })).commits).toMatchObject([{ text: 'Start' }]);
  });

  test('to citing a symbol', async () => {
    const memory = await configured().open();
    const { id } = await memory.remember({ text: 'uploadWithRetry gives up' });
    expect((await memory.show({ id })).citations).toMatchObject([{ path: 'src/retry.ts' }]);
  });

  test('to recognising a squash', async () => {
    const box = configured();
    box.git('checkout', '-b', 'feature');
    box.commit('Retry more', { 'src/retry.ts': RETRY.replace('3', '5') });
    const memory = await box.open();
    const { id } = await memory.remember({ text: 'Uploads get five tries' });
    box.git('checkout', 'main');
    expect((await memory.show({ id })).unmerged).toBe('feature');
    box.commit('Squashed', { 'src/retry.ts': RETRY.replace('3', '5') });
    expect((await memory.show({ id })).unmerged).toBeUndefined();
  });
});

test('a branch may be the alias of another', async () => {
  const box = configured();
  box.git('symbolic-ref', 'refs/heads/master', 'refs/heads/main');
  box.git('symbolic-ref', 'HEAD', 'refs/heads/master');
  const memory = await box.open();
  const { id } = await memory.remember({ text: 'Three tries', citations: ['src/retry.ts:2'] });
  expect((await memory.show({ id })).commit).toBe(box.git('rev-parse', 'HEAD'));
});

test.each([{}, { range: 'main' }])('a repository that git refuses is not taken for an empty one: %j', async (input) => {
  const box = quietSandbox();
  const memory = await box.open();
  await memory.remember({ text: 'The store exists' });
  box.write({ '.git/config': '[core]\nrepositoryFormatVersion = 99\n' });
  await expect(memory.capture(input)).rejects.toThrow(/git failed.*version/);
});
