import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesHolding, texts } from '../support/sandbox.js';
import { openWorkspace } from '../support/workspace.js';
import { commitsIn, quietSandbox, subjectsIn } from './support.js';

function fastImport(box, commits) {
  const input = commits
    .map(({ message, files = [] }, index) => {
      const head = `commit refs/heads/main\ncommitter Test Author <dev@example.com> ${1_700_000_000 + index} +0000`;
      const changes = files.map((file) => `M 644 inline ${file}\ndata 0\n`).join('');
      return `${head}\ndata ${Buffer.byteLength(message)}\n${message}\n${changes}`;
    })
    .join('');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: box.cwd, env: box.env, input });
}

const numbered = (count) => Array.from({ length: count }, (_, index) => ({ message: `Change ${index}` }));

describe('capture', () => {
  test('keeps all that a commit says, and an MCP client finds it', async () => {
    const box = quietSandbox();
    const trailers = 'Problem-Statement: Customers were billed twice\nSigned-off-by: Test Author <dev@example.com>';
    const sha = box.commit(`Add idempotency keys\n\nWebhooks are retried.\n\n${trailers}`, { 'src/pay.ts': '1' });

    expect(box.tacit('capture')).toEqual({ captured: 1, removed: 0, notices: [] });

    expect(box.tacit('show', sha)).toMatchObject({
      ...{
        ref: sha,
        kind: 'commit',
        author: 'auto',
        branch: 'main',
        files: ['src/pay.ts'],
        title: 'Add idempotency keys',
      },
      text: 'Add idempotency keys\n\nWebhooks are retried.\n\nProblem-Statement: Customers were billed twice',
      time: new Date(box.git('log', '-1', '--format=%aI')).toISOString(),
      details: { sha, author: 'Test Author', trailers: { 'Signed-off-by': ['Test Author <dev@example.com>'] } },
    });
    const reply = await (await box.mcp()).callTool({ name: 'recall', arguments: { query: 'who was billed twice?' } });
    expect(reply.content[0].text).toContain('Add idempotency keys');
  });

  test('takes the last commit, a range or the rest, each once', async () => {
    const box = quietSandbox();
    const [first, second] = ['One', 'Two', 'Three', 'Four'].map((subject) => box.commit(subject));
    const memory = await box.open();

    await memory.capture({ last: true });
    await memory.capture({ range: `${first}..${second}` });
    expect((await subjectsIn(memory)).sort()).toEqual(['Four', 'Two']);
    expect((await memory.capture()).captured).toBe(2);
    expect((await memory.capture()).captured).toBe(0);
  });

  test.each(['nowhere..main', '--output=leak', '--all'])('refuses the range %s', async (range) => {
    const box = quietSandbox();
    box.commit('One');
    await expect((await box.open()).capture({ range })).rejects.toMatchObject({ code: 'invalid_input' });
    expect(box.git('status', '--porcelain')).toBe('');
  });

  test('says so outside a repository', () => {
    const { status, stderr } = quietSandbox().at('plain').run(['capture']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('not in a git repository')]);
  });

  test('reads odd names and messages, whatever the git settings', async () => {
    const box = quietSandbox();
    for (const setting of [
      'color.ui=always',
      'log.showRoot=false',
      'i18n.logOutputEncoding=latin1',
      'log.decorate=full',
    ])
      box.git('config', ...setting.split('='));
    const names = ['\nfirst', ' a b ', '-n', 'quote"back\\slash', 'tab\tnew\nline', '日本語/é.txt'];
    box.commit('Café', Object.fromEntries(names.map((name) => [name, name])));
    box.git('commit', '--allow-empty', '--allow-empty-message', '-m', '');
    box.commit('<private>All of it</private>');
    box.git('mv', '--', '-n', 'moved');
    box.commit('Move');
    const memory = await box.open();
    await memory.capture();

    expect((await commitsIn(memory)).map(({ text, files }) => [text, files])).toEqual([
      ['Café', names],
      ['(no message)', []],
      ['(no message)', []],
      ['Move', ['-n', 'moved']],
    ]);
  });

  test('takes 10,000 files and a message of 2 MB', async () => {
    const box = quietSandbox();
    const files = Array.from({ length: 10_000 }, (_, index) => `vendor/${index % 100}/file${index}.js`);
    fastImport(box, [{ message: 'Vendor', files }, { message: `Paste\n\n${'語 '.repeat(500_000)}` }]);
    const memory = await box.open();
    await memory.capture();

    const [vendor, paste] = await commitsIn(memory);
    expect(vendor.files).toEqual(files.toSorted());
    expect(paste.text).toMatch(/git has the rest]$/);
  });

  test('masks a secret in a message', async () => {
    const box = quietSandbox();
    const secret = 'ghp_' + 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8';
    box.commit(`Rotate ${secret}\n\nToken: ${secret}`);
    const memory = await box.open();
    await memory.capture();
    expect(JSON.stringify(await commitsIn(memory))).not.toContain(secret);
    expect(filesHolding(box.env.TACIT_HOME, secret)).toEqual([]);
  });

  test('works when detached, and when shallow until deepened', async () => {
    const box = quietSandbox();
    for (const name of ['a', 'b', 'c']) box.commit(`Add ${name}`, { [name]: name });
    box.git('clone', '--quiet', '--depth=2', `file://${box.cwd}`, '../shallow');
    const shallow = box.at('shallow');
    shallow.git('checkout', '--quiet', '--detach');
    const memory = await shallow.open();

    expect(await memory.capture()).toMatchObject({ captured: 2, notices: [expect.stringContaining('shallow')] });
    expect((await commitsIn(memory)).map(({ files }) => files)).toEqual([[], ['c']]);
    shallow.git('fetch', '--quiet', '--unshallow');
    expect(await memory.capture()).toMatchObject({ captured: 1, notices: [] });
  });

  test('shows progress, and resumes after an interruption', async () => {
    const box = quietSandbox();
    fastImport(box, numbered(2100));
    const stopping = await box.open({
      onProgress({ done, total }) {
        if (done) throw new Error(`Stopped at ${done} of ${total}`);
      },
    });
    await expect(stopping.capture()).rejects.toThrow('Stopped at 2000 of 2100');
    expect(box.tacit('capture').captured).toBe(100);
  });

  test('brings back what was cleared, but not what was forgotten', async () => {
    const box = quietSandbox();
    const [forgotten] = [box.commit('One'), box.commit('Two')];
    const memory = await box.open();
    await memory.capture();
    await memory.forget({ id: forgotten });
    await memory.clear();
    await memory.capture();
    expect(await subjectsIn(memory)).toEqual(['Two']);
  });

  test('names the branch that a commit was made on', async () => {
    const box = quietSandbox();
    box.commit('Base');
    box.git('checkout', '--quiet', '-b', 'feature');
    box.commit('Work');
    box.git('checkout', '--quiet', 'main');
    box.git('merge', '--quiet', '--no-ff', '-m', 'Merge', 'feature');
    const memory = await box.open();
    await memory.capture();
    const branches = Object.fromEntries((await commitsIn(memory)).map(({ title, branch }) => [title, branch]));
    expect(branches).toEqual({ Base: 'main', Work: 'feature', Merge: 'main' });
  });

  test.each([[[]], [['--reference']]])('marks a reverted commit and leads to its revert %j', async (options) => {
    const box = quietSandbox();
    box.commit('Start');
    const sha = box.commit('Cache sessions in Redis', { cache: 'redis' });
    box.git('revert', '--no-edit', ...options, sha);
    const memory = await box.open();
    await memory.capture();

    const revert = await memory.show({ id: box.git('rev-parse', 'HEAD') });
    expect(await memory.show({ id: sha })).toMatchObject({
      status: 'superseded',
      replacedBy: [revert.id],
      labels: [expect.stringContaining('reverted by')],
    });
    expect((await memory.recall({ query: 'cache sessions in Redis' })).results[0].id).toBe(revert.id);
  });
});

describe('a rewrite leaves no stale twin', () => {
  async function onFeature() {
    const box = quietSandbox();
    box.commit('Base', { base: '1' });
    box.git('checkout', '--quiet', '-b', 'feature');
    box.commit('First', { first: '1' });
    box.commit('Second', { second: '1' });
    const memory = await box.open();
    await memory.capture();
    return { box, memory };
  }

  const amend = (box) => box.git('commit', '--amend', '-m', 'Amended');
  const REWRITES = {
    amend,
    rebase(box) {
      box.git('checkout', 'main');
      box.commit('Meanwhile', { other: '1' });
      box.git('rebase', 'main', 'feature');
    },
    squash(box) {
      box.git('reset', '--soft', 'main');
      box.commit('Both');
    },
    'squash merge'(box) {
      box.git('checkout', 'main');
      box.git('merge', '--squash', 'feature');
      box.commit('Both');
      box.git('branch', '-D', 'feature');
    },
    'amend after a push'(box) {
      box.git('update-ref', 'refs/remotes/origin/feature', 'HEAD');
      amend(box);
    },
    'squash that git has collected'(box) {
      REWRITES.squash(box);
      box.git('reflog', 'expire', '--expire=now', '--all');
      box.git('gc', '--quiet', '--prune=now');
    },
  };

  test.each(Object.keys(REWRITES))('%s', async (name) => {
    const { box, memory } = await onFeature();
    REWRITES[name](box);
    await memory.capture();
    expect((await commitsIn(memory)).map(({ ref }) => ref).sort()).toEqual(
      box.git('rev-list', 'HEAD').split('\n').sort(),
    );
  });

  test('with only --last, and after the folder is renamed', async () => {
    const box = quietSandbox();
    box.commit('Draft', { a: '1' });
    box.tacit('capture', '--last');
    renameSync(box.cwd, join(box.root, 'renamed'));
    const renamed = box.at('renamed');
    amend(renamed);
    renamed.tacit('capture', '--last');
    expect(await subjectsIn(await renamed.open())).toEqual(['Amended']);
  });

  test('a squash replaces the commits of a branch that lives on', async () => {
    const { box, memory } = await onFeature();
    box.git('checkout', 'main');
    box.git('merge', '--squash', 'feature');
    box.git('commit', '--no-edit');
    expect((await memory.list()).results.map(({ title }) => title)).toEqual([
      'Squashed commit of the following:',
      'Base',
    ]);
  });

  const LANDINGS = {
    squash(box) {
      box.git('merge', '--squash', 'feature');
      box.commit('Both (#7)');
      return ['Both (#7)'];
    },
    rebase(box) {
      box.git('cherry-pick', 'main..feature');
      return ['First', 'Second'];
    },
  };

  test.each(Object.keys(LANDINGS))("a forge's %s replaces the commits of a branch that lives on", async (name) => {
    const { box, memory } = await onFeature();
    box.git('checkout', 'main');
    box.commit('Meanwhile', { other: '1' });
    const landed = LANDINGS[name](box);
    const current = (await memory.list()).results;
    expect(current.map(({ title }) => title).sort()).toEqual(['Base', 'Meanwhile', ...landed].sort());
    expect(current.map(({ ref }) => ref).sort()).toEqual(box.git('rev-list', 'HEAD').split('\n').sort());
  });

  test('other work on the same files replaces nothing', async () => {
    const { box, memory } = await onFeature();
    box.git('checkout', 'main');
    box.commit('Another way', { first: '2', second: '2' });
    expect(texts(await memory.list()).sort()).toEqual(['Another way', 'Base', 'First', 'Second']);
  });

  test("a forge's squash keeps the task of a branch that was deleted", async () => {
    const box = quietSandbox();
    box.commit('Base');
    const memory = await box.open();
    await memory.startTask({ title: 'Billing' });
    box.git('checkout', '-b', 'feature');
    box.commit('First', { first: '1' });
    box.commit('Second', { second: '1' });
    await memory.capture();
    const { id } = await memory.finishTask();
    box.git('checkout', 'main');
    box.git('merge', '--squash', 'feature');
    box.git('commit', '-m', 'Both (#7)', '--date=2030-01-01T00:00:00Z');
    box.git('branch', '-D', 'feature');
    expect(texts((await memory.showTask({ id })).days[0].conversations[0])).toEqual(['Both (#7)']);
  });

  test('after the commits were cleared and restored', async () => {
    const { box, memory } = await onFeature();
    await memory.clear();
    await memory.restore();
    amend(box);
    await memory.capture();
    expect(await subjectsIn(memory)).toEqual(['Base', 'First', 'Amended']);
  });

  test('a shallow fetch is no rewrite', async () => {
    const box = quietSandbox();
    box.commit('One');
    box.git('clone', '--quiet', '--depth=1', `file://${box.cwd}`, '../shallow');
    const shallow = box.at('shallow');
    const memory = await shallow.open();
    await memory.capture();
    box.commit('Two');
    shallow.git('fetch', '--quiet', '--depth=1');
    shallow.git('reset', '--quiet', '--hard', 'origin/main');
    expect(await subjectsIn(memory)).toEqual(['One', 'Two']);
  });

  test('the pin passes to the new commit', async () => {
    const { box, memory } = await onFeature();
    await memory.pin({ id: box.git('rev-parse', 'HEAD') });
    box.git('commit', '--amend', '-m', 'Second, reworded');
    await memory.capture();
    expect(texts(await memory.list({ pinned: true }))).toEqual(['Second, reworded']);
  });

  test('other branches and other clones keep their commits', async () => {
    const { box, memory } = await onFeature();
    box.git('checkout', '--quiet', 'main');
    await memory.capture();
    box.git('clone', '--quiet', '.', '../second');
    const second = box.at('second');
    await (await second.open()).capture();
    expect(await subjectsIn(memory)).toEqual(['Base', 'First', 'Second']);
  });
});

describe('catching up', () => {
  test('a recall finds what was pulled, starting from an empty repository', async () => {
    const box = quietSandbox();
    const upstream = box.repository('upstream');
    const memory = await box.open();
    expect((await memory.capture()).captured).toBe(0);
    upstream.commit('Switch the queue to RabbitMQ');
    box.git('pull', '--quiet', upstream.cwd, 'main');
    expect(texts(await memory.recall({ query: 'RabbitMQ' }))).toEqual(['Switch the queue to RabbitMQ']);
  });

  test('a long run of commits is finished by a job', async () => {
    const box = quietSandbox();
    box.tacit('capture');
    fastImport(box, numbered(350));
    expect(texts(box.tacit('recall', 'Change 349'))[0]).toBe('Change 349');
    box.tacit('jobs', 'run');
    expect(box.tacit('capture').captured).toBe(0);
  });

  test('a recall does not wait for a writer, and the next one catches up', async () => {
    const box = quietSandbox();
    box.commit('Queue on Redis');
    box.tacit('capture');
    box.commit('Queue on RabbitMQ');
    const store = await (await openWorkspace(box)).storeFor('repo');
    const { stdout } = store.write(() => box.run(['recall', 'queue', '--json'], { timeout: 20_000 }));
    expect(texts(JSON.parse(stdout))).toEqual(['Queue on Redis']);
    expect(texts(box.tacit('recall', 'queue'))).toContain('Queue on RabbitMQ');
  });

  test('nothing comes in unless somebody asked for the history', async () => {
    const box = quietSandbox();
    box.commit('One');
    const memory = await box.open();
    await memory.capture({ last: true });
    box.commit('Two');
    await memory.recall({ query: 'Two' });
    await memory.context();
    expect(await subjectsIn(memory)).toEqual(['One']);
  });

  test('with nothing new, git is not started', () => {
    const box = quietSandbox();
    box.commit('One');
    box.tacit('capture');
    const traced = () => {
      box.run(['recall', 'One'], { env: { GIT_TRACE: join(box.env.HOME, 'trace') } });
      return filesHolding(box.env.HOME, 'built-in: git').length > 0;
    };
    expect(traced()).toBe(false);
    box.commit('Two');
    expect(traced()).toBe(true);
  });
});
