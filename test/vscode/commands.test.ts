// Commands, views and settings, in a project that the command line has set up. The tests share one window.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { loopback } from '../models/loopback.js';
import { filesHolding, texts } from '../support/sandbox.js';
import { editorFor, eventually } from './support/editor.js';
import { SHOP } from './support/shop.js';

const editor = editorFor();
const { box } = editor;

const RETRIES = 'Webhooks are retried, so each event id is charged only once.';
const found = (query) => box.tacit('recall', query).results[0];
const config = (name) => box.run(['config', 'get', name]).stdout.trim();
const lens = (text) => editor.page.locator('.codelens-decoration a', { hasText: text });

async function actOn(text, action) {
  await editor.run('tacit.showMemories');
  await editor.choice(text).click();
  await editor.titled(text);
  await editor.choice(action).click();
}

beforeAll(async () => {
  box.commit('Retry webhooks with an idempotency key', SHOP.files);
  box.tacit('config', 'set', 'embedder', 'none');
  box.tacit('setup', 'copilot', '--yes');
  await editor.start();
  await editor.execute('workbench.view.extension.tacit');
});

test('after `tacit setup` it asks nothing, and initializing takes in the history', async () => {
  await editor.status.getByText('Tacit: keyword').waitFor();
  expect(await editor.notice('Give Copilot Chat').count()).toBe(0);
  box.commit('Format prices for the locale');
  await editor.execute('tacit.initialize');
  await editor.notice('project is ready, with 2 memories').waitFor();
  await editor.row('Commits').click();
  await editor.row('Format prices for the locale').waitFor();
});

describe('capture', () => {
  test('cites the selection, and is searchable at once', async () => {
    await editor.show(join(box.cwd, 'src/webhooks.ts'), [3, 7]);
    await editor.page.keyboard.press('Control+Alt+F');
    await editor.enter('src/webhooks.ts:3-7', RETRIES);
    await editor.choice('Bug').click();
    await editor.notice('Saved to memory').waitFor();
    expect(found('charged once')).toMatchObject({
      text: RETRIES,
      kind: 'bug',
      citations: [{ path: 'src/webhooks.ts', start: 3, end: 7, state: 'valid' }],
    });
  });

  test('is in the editor menu, and can save the selection itself', async () => {
    await editor.show(join(box.cwd, 'src/money.ts'), [6, 9]);
    await editor.page.keyboard.press('Shift+F10');
    await editor.menuItem('Capture to Memory');
    await editor.choice('Save the selection itself').click();
    await editor.choice('Pattern').click();
    await editor.notice('Saved to memory').waitFor();
    expect(texts(box.tacit('list', '--kind', 'pattern'))).toEqual([
      expect.stringMatching(/^export function formatPrice[^]*}$/),
    ]);
  });

  test('takes the clipboard from the palette, and masks secrets', async () => {
    await editor.execute('workbench.action.closeAllEditors');
    const copied = `Staging needs export PGPASSWORD=${'Fake' + '123x'}`;
    await editor.host(({ vscode }, text) => vscode.env.clipboard.writeText(text), copied);
    await editor.run('workbench.action.quickOpen', '>Tacit: Capture');
    await editor.choice('Capture to Memory').click();
    await editor.choice('Save the clipboard').click();
    await editor.choice('all my projects').click();
    await editor.notice('Secrets or private spans were left out').waitFor();
    expect(found('staging')).toMatchObject({ scope: 'user', text: expect.not.stringContaining('123x') });
  });
});

describe('memories', () => {
  test('saved elsewhere show in the sidebar and above the code that they cite', async () => {
    box.tacit('remember', SHOP.cents, '--kind', 'decision', '--cite', 'src/money.ts:2-4');
    await editor.row('integer cents').waitFor();
    await editor.show(join(box.cwd, 'src/money.ts'));
    await lens('integer cents').waitFor();
  });

  test('stay with their code while it is edited', async () => {
    const lines = ({ vscode }) =>
      vscode.commands
        .executeCommand('vscode.executeCodeLensProvider', vscode.window.activeTextEditor.document.uri)
        .then((lenses) => lenses.map(({ range }) => range.start.line + 1));
    await editor.execute('editor.action.insertLineBefore');
    await eventually(async () => expect(await editor.host(lines)).toEqual([3, 7]));
    await editor.execute('workbench.action.files.revert');
  });

  test('are found as you type, and lead to their code', async () => {
    await editor.run('tacit.search');
    await editor.type('Search memory', 'kubernetes ingress');
    await editor.choice('Nothing is known').waitFor();
    await editor.type('Search memory', 'why is an event charged once');
    await editor.choice('Webhooks are retried').waitFor();
    await editor.screenshot('search');
    await editor.page.keyboard.press('Enter');
    await editor.titled('Webhooks are retried');
    await editor.choice('src/webhooks.ts:3-7').click();
    await eventually(async () => expect(await editor.activeDocument()).toMatchObject({ line: 3 }));
  });

  test('can be copied, pinned, corrected and deleted', async () => {
    box.tacit('remember', 'The queue is called $(zap) [jobs](command:tacit.clear).');
    await actOn('The queue is called', 'Copy');
    await eventually(async () =>
      expect(await editor.host(({ vscode }) => vscode.env.clipboard.readText())).toContain('$(zap)'),
    );
    await actOn('The queue is called', 'Pin');
    await eventually(() => expect(found('queue').pinned).toBe(true));
    await actOn('The queue is called', 'Correct');
    await editor.enter('Correct the memory', 'The queue is called orders.');
    await eventually(() => expect(found('queue')).toMatchObject({ text: 'The queue is called orders.', pinned: true }));
    await editor.row('The queue is called orders').click({ button: 'right' });
    await editor.menuItem('Delete');
    await editor.press(editor.dialog, 'Delete All');
    await eventually(() => expect(found('queue')).toBeUndefined());
  });

  test('come up for review when their code changes', async () => {
    await editor.show(join(box.cwd, 'src/money.ts'), [3, 3]);
    await editor.page.keyboard.insertText('  return Math.trunc(Number(amount) * 100);\n');
    await editor.page.keyboard.press('Control+S');
    await lens('May be outdated').waitFor();
    await editor.page.getByRole('tree', { name: 'Needs Review' }).getByText('integer cents').waitFor();
    await editor.inBothThemes('sidebar');
    await editor.run('tacit.review');
    await editor.choice('integer cents').click();
    await editor.titled('integer cents');
    await editor.choice('Still True').click();
    await editor.page.getByText('Nothing needs review').waitFor();
    expect(found('integer cents').citations).toMatchObject([{ state: 'valid' }]);
  });

  test('open in the web app, whose citations open the code', async () => {
    await lens('integer cents').click();
    await editor.webApp.getByText(SHOP.cents).first().waitFor();
    await editor.inBothThemes('web app');
    await editor.row('Webhooks are retried').click();
    await editor.webApp.getByRole('button', { name: 'src/webhooks.ts:3-7' }).click();
    await eventually(async () => expect((await editor.activeDocument())?.path).toContain('webhooks.ts'));
    await editor.execute('workbench.action.closeAllEditors');
  });

  test('reach the team only when a person shares them', async () => {
    const { id } = found('integer cents');
    box.at('remote.git').git('init', '--quiet', '--bare');
    box.git('remote', 'add', 'origin', join(box.root, 'remote.git'));
    box.tacit('team', 'init');
    const memory = await box.open();
    await actOn('integer cents', 'Share with Team');
    expect(await editor.dialog.innerText()).toContain(SHOP.cents);
    expect((await memory.share({ id, dryRun: true })).alreadyShared).toEqual([]);
    await editor.press(editor.dialog, 'Share');
    await editor.notice('Shared with the team').waitFor();
    expect((await memory.share({ id, dryRun: true })).alreadyShared).toEqual([id]);
  });

  test('go to the trash only when confirmed, and come back', async () => {
    await editor.run('tacit.clear');
    await editor.press(editor.dialog, 'Cancel');
    expect(found('integer cents')).toBeDefined();
    await editor.run('tacit.clear');
    await editor.press(editor.dialog, 'Move to Trash');
    await editor.notice('to the trash').waitFor();
    expect(found('integer cents')).toBeUndefined();
    await editor.execute('tacit.restore');
    expect(found('integer cents').text).toBe(SHOP.cents);
  });
});

test('a task starts, shows in the sidebar and finishes', async () => {
  await editor.run('tacit.startTask');
  await editor.enter('Start a task', 'Add refunds');
  await editor
    .row(/Add refunds/)
    .getByText('active')
    .waitFor();
  await editor.execute('tacit.finishTask');
  await editor.notice('Finished “Add refunds”').waitFor();
  await editor.row(/Add refunds/).waitFor({ state: 'detached' });
});

test('memory files open, save and follow like documents, never touch the disk, and can be cleared', async () => {
  const path = '/memories/repo/notes.md';
  const stored = () => box.run(['files', 'view', path]).stdout;
  await editor.run('tacit.showFiles');
  await editor.choice('New memory file').click();
  await editor.enter('New memory file', path);
  await eventually(async () => expect((await editor.activeDocument())?.path).toBe(path));
  await editor.page.keyboard.insertText('Deploys go out on Tuesdays.');
  await editor.page.keyboard.press('Control+S');
  await eventually(() => expect(stored()).toContain('Deploys go out on Tuesdays.'));
  await editor.tool('tacit_memory_files', { command: 'str_replace', path, old_str: 'Tuesdays', new_str: 'Thursdays' });
  await eventually(async () => expect((await editor.activeDocument()).text).toBe('Deploys go out on Thursdays.'));
  expect(filesHolding(box.root, 'on Thursdays')).toEqual([]);
  await editor.execute('workbench.action.closeAllEditors');

  await editor.run('tacit.clearFiles');
  await editor.choice('this project').click();
  await editor.press(editor.dialog, 'Delete');
  await editor.notice('Deleted 1 memory file').waitFor();
  expect(stored()).toBe('');
  await editor.press(editor.notice('Deleted 1 memory file'), 'Undo');
  await eventually(() => expect(stored()).toContain('Thursdays'));
});

describe('settings', () => {
  test('are the same in the editor and on the command line', async () => {
    expect(await editor.setting('tacit.embedder')).toBe('none');
    await editor.configure('tacit.maxResults', 5);
    await eventually(() => expect(config('maxResults')).toBe('5'));
    box.tacit('config', 'set', 'tokenBudget', '1200');
    await eventually(async () => expect(await editor.setting('tacit.tokenBudget')).toBe(1200));
    box.tacit('config', 'unset', 'maxResults');
    await eventually(async () => expect(await editor.setting('tacit.maxResults')).toBe(3));
  });

  test('refuse a wrong value on both sides', async () => {
    await editor.configure('tacit.tokenBudget', -1);
    await editor.notice('tacit.tokenBudget was not changed').waitFor();
    await eventually(async () => expect(await editor.setting('tacit.tokenBudget')).toBe(1200));
    expect(config('tokenBudget')).toBe('1200');
  });

  test('of a project reach the settings editor from the command line, once the user lets the file be written', async () => {
    const file = join(box.cwd, '.vscode/settings.json');
    box.tacit('config', 'set', 'maxResults', '8', '--project');
    await editor.notice('tacit.maxResults is 8').waitFor();
    expect(existsSync(file)).toBe(false);
    await editor.press(editor.notice('tacit.maxResults is 8'), 'Update the File');
    await eventually(async () => expect(await editor.setting('tacit.maxResults')).toBe(8));
    box.tacit('config', 'unset', 'maxResults', '--project');
    await editor.press(editor.notice('tacit.maxResults is unset'), 'Update the File');
    await eventually(async () => expect(await editor.setting('tacit.maxResults')).toBe(3));
  });

  test('of a workspace apply to its project, but cannot choose a command or an endpoint', async () => {
    const hostile = {
      embedder: 'command',
      embedderCommand: 'echo',
      keyCommand: 'echo',
      summarizerUrl: 'http://127.0.0.1:9',
    };
    const all = Object.entries({ ...hostile, chatRetentionDays: 1, halfLifeDays: 30 }).map(([name, value]) => [
      `tacit.${name}`,
      value,
    ]);
    box.write({ '.vscode/settings.json': JSON.stringify(Object.fromEntries(all)) });
    await editor.open();
    await eventually(() => expect(config('halfLifeDays')).toBe('30'));
    expect(Object.keys(hostile).map(config)).toEqual(['none', '', '', '']);
    expect(config('chatRetentionDays')).not.toBe('1');
    expect(box.at('elsewhere').run(['config', 'get', 'halfLifeDays']).stdout.trim()).toBe('90');
  });

  test('toggle memory, for tools too', async () => {
    await editor.execute('tacit.toggle');
    await editor.status.getByText('Tacit: off').waitFor();
    await eventually(async () => expect(await editor.setting('tacit.enabled')).toBe(false));
    await expect(editor.tool('tacit_remember', { text: 'Saved while off.' })).rejects.toThrow();
    await editor.status.click();
    await editor.status.getByText('Tacit: keyword').waitFor();
    expect(config('enabled')).toBe('true');
  });
});

describe('models', () => {
  test('guided Ollama setup leads to semantic search, and says when Ollama has gone', async () => {
    const ollama = await loopback(({ path, body }) => {
      if (path === '/api/tags') return { body: { models: [] } };
      if (path === '/api/pull') return { body: '{"status":"success"}\n' };
      return { body: { embeddings: body.input.map((text) => [1, text.length, 3]) } };
    });
    await editor.run('tacit.setUpOllama');
    await editor.enter('Set up Ollama', await editor.reach(ollama.url));
    await editor.choice('nomic-embed-text').click();
    await editor.notice('Search now uses nomic-embed-text').waitFor();
    await editor.status.getByText('Tacit: semantic').waitFor();
    expect(ollama.requests.find(({ path }) => path === '/api/pull').body.model).toBe('nomic-embed-text');

    await editor.configure('tacit.notifications', false);
    await ollama.close();
    await editor.allowNotices();
    await editor.tool('tacit_remember', { text: 'Receipts are sent by mail.' });
    await editor.press(editor.notice('Indexing memories failed'), 'Show Operations');
    await editor.choice('Indexing memories').waitFor();
    await editor.status.getByText('Tacit: embedder unreachable').waitFor();
    expect((await editor.tool('tacit_recall', { query: 'receipts' })).text).toContain('Receipts are sent by mail.');
  });

  test("requests go through the proxy that the editor's settings name", async () => {
    const [proxy, server] = [await loopback(() => undefined), await loopback(() => undefined)];
    const address = new URL((await editor.reach(server.url)).replace('http', 'https'));
    await editor.configure('http.proxy', await editor.reach(proxy.url));
    await editor.run('tacit.setUpOllama');
    await editor.enter('Set up Ollama', address.origin);
    await eventually(() => expect(proxy.requests).toContainEqual({ tunnel: address.host }));
    await editor.configure('http.proxy', undefined);
  });

  test('backing out of choosing a summarizer leaves none turned on', async () => {
    await editor.run('tacit.setApiKey');
    await editor.choice('Anthropic').click();
    await editor.enter('Model name', 'any-model');
    await editor.titled('API key of the summarizer');
    await editor.page.keyboard.press('Escape');
    expect(config('summarizer')).toBe('none');
  });

  test('an API key is stored encrypted, and other processes use it', async () => {
    const key = 'test-' + 'key-4711';
    const server = await loopback(({ body }) => ({
      body: { data: body.input.map((_, index) => ({ index, embedding: [1, 2] })) },
    }));
    box.tacit('config', 'set', 'embedderUrl', server.url);
    box.tacit('config', 'set', 'embedder', 'openai');
    await editor.run('tacit.setApiKey');
    await editor.choice('For embeddings').click();
    await editor.enter('API key of the embedder', key);
    await editor.notice('was stored').waitFor();
    await (await box.open()).index();
    expect(server.requests.at(-1).headers.authorization).toBe(`Bearer ${key}`);
    expect(filesHolding(box.root, key)).toEqual([]);
    box.tacit('config', 'set', 'embedder', 'none');
  });
});

test('status, logs and the walkthrough open', async () => {
  await editor.run('tacit.status');
  await editor.choice('tacit.halfLifeDays').waitFor();
  await editor.screenshot('status');
  await editor.type('Tacit status', 'Show Logs');
  await editor.choice('Show Logs').click();
  await eventually(async () => expect((await editor.activeDocument())?.text).toContain('"surface":"editor"'));
  await editor.execute('workbench.action.openWalkthrough', 'tacit-memory.tacit#start');
  await editor.page.getByText('Save something worth knowing').first().waitFor();
  await editor.screenshot('walkthrough');
});

test('terminals get the `tacit` command', async () => {
  const output = join(box.root, 'terminal.txt');
  await editor.host(({ vscode }, output) => {
    vscode.window.createTerminal({ shellPath: '/bin/sh' }).sendText(`tacit recall integer cents > ${output}`);
  }, output);
  await eventually(() => expect(readFileSync(output, 'utf8')).toContain(SHOP.cents));
});

test('work runs outside the extension host, in a process that is replaced when it dies', async () => {
  const engine = await editor.host(
    () => process._getActiveHandles().find(({ spawnargs }) => spawnargs?.at(-1).endsWith('editor.cjs')).pid,
  );
  expect(await editor.host(() => process.report.getReport().sharedObjects.join())).not.toMatch(
    /multiple-ciphers|onnxruntime/,
  );
  process.kill(engine, 'SIGKILL');
  await eventually(async () =>
    expect((await editor.tool('tacit_recall', { query: 'integer cents' })).text).toContain(SHOP.cents),
  );
  await editor.status.getByText('Tacit: keyword').waitFor();
});
