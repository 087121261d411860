import { cpSync, existsSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesUnder, sandbox, texts } from '../support/sandbox.js';

const known = (place) => texts(place.tacit('list'));

function projectWithNote(remote = 'https://example.com/team/app.git') {
  const box = sandbox();
  box.commit('Start', { 'packages/web/index.ts': '' });
  box.commit('Second');
  if (remote) box.git('remote', 'add', 'origin', remote);
  box.tacit('remember', 'Ours');
  const clone = (name, url, ...options) => {
    box.git('clone', '--quiet', ...options, `file://${box.cwd}`, join(box.root, name));
    box.at(name).git('remote', 'set-url', 'origin', url);
    return box.at(name);
  };
  return { ...box, clone };
}

describe('memory follows the project', () => {
  test('into a subfolder, a worktree and a new name', () => {
    const box = projectWithNote();
    box.git('worktree', 'add', '--quiet', join(box.root, 'tree'));
    expect([known(box.at('project/packages/web')), known(box.at('tree'))]).toEqual([['Ours'], ['Ours']]);
    renameSync(box.cwd, join(box.root, 'renamed'));
    expect(known(box.at('renamed'))).toEqual(['Ours']);
    expect(known(box.repository('project'))).toEqual([]);
  });

  test('when the remote changes or goes', () => {
    const box = projectWithNote();
    box.git('remote', 'set-url', 'origin', 'https://example.com/other/name.git');
    expect(known(box)).toEqual(['Ours']);
    box.git('remote', 'remove', 'origin');
    expect(known(box)).toEqual(['Ours']);
  });

  test('into a fresh clone of the same remote, however its URL is written, also once the first is deleted', () => {
    const box = projectWithNote();
    const [second, third] = [
      box.clone('second', 'git@example.com:team/app'),
      box.clone('third', 'ssh://git@example.com:22/team/app.git/'),
    ];
    expect(known(second)).toEqual(['Ours']);
    for (const folder of [box.cwd, second.cwd]) rmSync(folder, { recursive: true });
    expect(known(third)).toEqual(['Ours']);
  });

  test('through git init, without passing to a later folder at the same path', () => {
    const box = sandbox();
    const folder = box.at('plain');
    folder.tacit('remember', 'Before git');
    folder.git('init', '--quiet');
    expect(known(folder)).toEqual(['Before git']);
    renameSync(folder.cwd, join(box.root, 'moved'));
    expect([known(box.at('moved')), known(box.at('plain'))]).toEqual([['Before git'], []]);
  });
});

describe('projects stay apart', () => {
  test('when they share only a name', () => {
    const box = sandbox();
    box.repository('a/api').tacit('remember', 'Of a');
    expect(known(box.repository('b/api'))).toEqual([]);
  });

  test('when a template is cloned again after its first clone got a remote of its own', () => {
    const box = projectWithNote();
    box.git('remote', 'set-url', 'origin', 'https://example.com/mine/product.git');
    expect(known(box.clone('second', 'https://example.com/team/app.git'))).toEqual([]);
  });

  test.each([
    ['a fork', (box) => box.clone('other', 'https://example.com/fork/app.git')],
    ['a shallow clone', (box) => box.clone('other', 'https://example.com/team/app.git', '--depth', '1')],
    [
      'a copy with another remote',
      (box) => {
        cpSync(box.cwd, join(box.root, 'other'), { recursive: true });
        box.at('other').git('remote', 'set-url', 'origin', 'https://example.com/team/next.git');
        return box.at('other');
      },
    ],
  ])('in doubt, as with %s, until they are linked', (_, make) => {
    const box = projectWithNote();
    const other = make(box);
    other.tacit('remember', 'Theirs');
    const id = box.tacit('status').project.id.slice(0, 8);

    expect([known(box), known(other)]).toEqual([['Ours'], ['Theirs']]);
    expect(other.run(['status']).stdout).toContain(`tacit project link ${id}`);
    expect(other.tacit('project', 'link', id, '--yes').copied).toBe(1);
    expect([known(box), known(other)]).toEqual([
      ['Theirs', 'Ours'],
      ['Theirs', 'Ours'],
    ]);
    other.tacit('project', 'split', '--yes');
    expect([known(box), known(other)]).toEqual([['Theirs', 'Ours'], []]);
  });

  test('a home or config folder is never a project, even under git', () => {
    const box = sandbox();
    const home = box.repository('home');
    for (const place of [home, box.at('home/.cursor')])
      expect(place.run(['remember', 'Lost']).stderr).toContain('not a project');
    expect(home.tacit('remember', 'Mine', '--scope', 'user').outcome).toBe('saved');
    box.at('home/one').tacit('remember', 'Of one');
    expect(known(box.at('home/two'))).toEqual(['Mine']);
  });
});

test('a deleted file can be named through a link to the project', async () => {
  const box = sandbox();
  const memory = await box.open();
  await memory.remember({ text: 'Was here', files: ['src/gone.ts'] });
  symlinkSync(box.cwd, join(box.root, 'link'));
  expect(texts(await memory.list({ file: join(box.root, 'link/src/gone.ts') }))).toEqual(['Was here']);
});

describe('where a store lives', () => {
  test('it moves into the repository, follows a rename, and moves out again', () => {
    const box = projectWithNote();
    box.tacit('config', 'set', 'store', 'repo', '--project');
    expect(box.git('status', '--porcelain')).toBe('');
    renameSync(box.cwd, join(box.root, 'renamed'));
    const renamed = box.at('renamed');
    expect([known(renamed), renamed.tacit('key').folder]).toEqual([['Ours'], join(renamed.cwd, '.tacit')]);

    renamed.tacit('config', 'set', 'store', join(box.root, 'vault'), '--project');
    expect([known(renamed), existsSync(join(renamed.cwd, '.tacit'))]).toEqual([['Ours'], false]);
  });

  test('the copy that a move could not remove does not stop a move back', () => {
    const box = projectWithNote();
    const { folder } = box.tacit('key');
    cpSync(folder, join(box.root, 'copy'), { recursive: true, filter: (path) => !path.endsWith('store.json') });
    box.tacit('config', 'set', 'store', 'repo', '--project');
    renameSync(join(box.root, 'copy'), folder);
    box.tacit('config', 'set', 'store', 'data', '--project');
    expect([known(box), box.tacit('key').folder]).toEqual([['Ours'], folder]);
  });

  test('a store placed by a variable is found from a bare environment, and two projects do not share it', () => {
    const box = sandbox();
    const env = { TACIT_STORE: join(box.root, 'vault') };
    box.run(['remember', 'First'], { env });
    box.repository('second').run(['remember', 'Second'], { env });
    expect([known(box), readdirSync(env.TACIT_STORE).length]).toEqual([['First'], 2]);
  });

  test('a store in the repository opens with TACIT_KEY alone, as in a rebuilt container', () => {
    const box = sandbox({ TACIT_STORE: 'repo', TACIT_KEY: 'ab'.repeat(32) });
    box.tacit('remember', 'Carried');
    rmSync(box.env.TACIT_HOME, { recursive: true });
    expect(known(box)).toEqual(['Carried']);
  });

  test('a place that cannot be used is refused and changes nothing', () => {
    const box = projectWithNote();
    box.write({ '.tacit/other.txt': 'mine' });
    expect(box.run(['config', 'set', 'store', 'relative/path']).status).toBe(2);
    expect(box.run(['config', 'set', 'store', 'repo']).stderr).toContain('holds something else');
    expect(known(box)).toEqual(['Ours']);
  });
});

test("a day's use leaves no litter, and only private files", () => {
  const box = sandbox();
  box.commit('Start', { 'data/own.txt': 'mine' });
  const { id } = box.tacit('remember', 'The port is 3000');
  const day = [
    ['capture'],
    ['recall', 'port'],
    ['correct', id, 'The port is 8080'],
    ['context'],
    ['doctor'],
    ['key', 'rotate', '--yes'],
    ['forget', id, '--yes'],
    ['clear', '--yes'],
    ['restore'],
  ];
  for (const args of day) box.tacit(...args);

  expect(box.git('status', '--porcelain', '--ignored')).toBe('');
  expect(box.git('fsck', '--strict', '--no-progress')).toBe('');
  expect(filesUnder(box.env.HOME)).toEqual([join(box.env.HOME, '.gitconfig')]);
  const paths = readdirSync(box.env.TACIT_HOME, { recursive: true }).map((name) => join(box.env.TACIT_HOME, name));
  expect(paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.mode & 0o077)).toEqual([]);
});

test('a store survives being sent to its own folder under another name, or into itself', () => {
  const box = sandbox();
  const [vault, link] = [box.at('vault').cwd, join(box.root, 'link')];
  symlinkSync(vault, link);
  box.tacit('config', 'set', 'store', vault);
  box.tacit('remember', 'Kept');

  box.tacit('config', 'set', 'store', link);
  expect(known(box)).toEqual(['Kept']);
  expect(box.run(['config', 'set', 'store', box.tacit('key').folder]).stderr).toContain('lies inside it');
  expect(known(box)).toEqual(['Kept']);
});

test('splitting from a clone that is gone keeps the memory', () => {
  const box = sandbox();
  box.tacit('remember', 'Kept');
  const other = box.repository('other');
  other.tacit('project', 'link', box.tacit('status').project.id, '--yes');
  rmSync(other.cwd, { recursive: true });

  box.tacit('project', 'split', '--yes');
  expect(known(box)).toEqual(['Kept']);
});
