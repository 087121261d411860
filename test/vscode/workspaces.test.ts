// Other kinds of window, in an editor whose chat hooks are turned off. The tests share one profile.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { texts } from '../support/sandbox.js';
import { editorFor, eventually } from './support/editor.js';
import { SHOP } from './support/shop.js';

const editor = editorFor({ TACIT_EMBEDDER: 'none' });
const { box } = editor;
const [api, web] = ['api', 'web'].map(box.repository);

let gitFiles;

async function capture(text, folder?) {
  await editor.run('tacit.capture');
  if (folder) await editor.choice(folder).click();
  await editor.enter('Capture to memory', text);
  await editor.choice('Context').click();
  await editor.notice('Saved to memory').waitFor();
}

beforeAll(async () => {
  box.commit('Start the shop', { ...SHOP.files, '.vscode/settings.json': '{ "tacit.maxResults": 7 }' });
  gitFiles = readdirSync(join(box.cwd, '.git'));
  await editor.start({
    trust: true,
    settings: { 'chat.useHooks': false, 'security.workspace.trust.startupPrompt': 'never' },
  });
});

describe('an untrusted workspace', () => {
  test("is left alone, while the user's own memory works", async () => {
    await editor.status.getByText('Tacit: restricted').waitFor();
    await capture('I like short commit messages.');
    expect(readdirSync(join(box.cwd, '.git'))).toEqual(gitFiles);
    expect(box.tacit('list').results).toMatchObject([{ scope: 'user' }]);
    expect(box.run(['config', 'get', 'maxResults']).stdout.trim()).toBe('3');
  });

  test('is taken up once it is trusted', async () => {
    await editor.trust();
    await editor.notice('Give Copilot Chat a memory?').waitFor();
    await eventually(() => expect(box.run(['config', 'get', 'maxResults']).stdout.trim()).toBe('7'));
    box.tacit('remember', SHOP.cents, '--kind', 'decision');
    await editor.allowNotices();
    await editor.press(editor.notice('Give Copilot Chat a memory?'), 'Turn On');
    await editor.press(editor.notice('Chat hooks are not available here'), 'Use an Instructions File');
    await editor.press(editor.dialog, 'Write the File');
    await editor.notice('New chats will start with the top memories').waitFor();
  });
});

test('without hooks, an instructions file that git ignores is refreshed at each start', async () => {
  const instructions = () => readFileSync(join(box.cwd, '.github/instructions/tacit.instructions.md'), 'utf8');
  expect(existsSync(join(box.env.HOME, '.copilot/hooks/tacit.json'))).toBe(false);
  expect(instructions()).toContain(SHOP.cents);
  await editor.open('ew=true');
  box.tacit('remember', 'Releases are tagged by the pipeline.', '--kind', 'decision');
  await editor.open();
  await eventually(() => expect(instructions()).toContain('Releases are tagged'));
  expect(box.git('status', '--porcelain')).toBe('');
});

test("with no folder open, there is only the user's own memory", async () => {
  await editor.open('ew=true');
  await editor.status.getByText('Tacit: keyword').waitFor();
  await capture('My terminal is fish.');
  expect(box.tacit('recall', 'terminal').results).toMatchObject([{ scope: 'user' }]);
  expect((await editor.tool('tacit_recall', { query: 'prices in cents' })).data.results).toEqual([]);
  await editor.execute('tacit.initialize');
  await editor.notice('No project folder is known').waitFor();
});

test('in a multi-root workspace, each folder has its own memory', async () => {
  web.write({ 'index.html': '<h1>Shop</h1>' });
  web.tacit('remember', 'The site listens on port 3000.');
  await editor.openTogether('api', 'web');
  await editor.trust();
  await editor.status.getByText('Tacit: keyword').waitFor();
  await editor.execute('workbench.action.closeAllEditors');
  await capture('The service listens on port 8080.', api.cwd);
  expect(texts(api.tacit('recall', 'port'))).toEqual(['The service listens on port 8080.']);
  expect(texts(web.tacit('recall', 'port'))).toEqual(['The site listens on port 3000.']);

  await expect(editor.tool('tacit_recall', { query: 'port' })).rejects.toThrow('api or web');
  expect((await editor.tool('tacit_recall', { query: 'port', folder: 'api' })).text).toContain('8080');
  await editor.show(join(web.cwd, 'index.html'));
  expect((await editor.tool('tacit_recall', { query: 'port' })).text).toContain('3000');
  await editor.execute('workbench.view.extension.tacit');
  await editor.row('port 8080').waitFor();
  await editor.row('port 3000').waitFor();
  await editor.screenshot('multi-root');
});
