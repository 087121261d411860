// From first start to daily use of chats. The tests share one window and build on each other.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { fetchLocalModel } from '../../src/adapters/embedders/local/fetch-model.js';
import { filesHolding, texts } from '../support/sandbox.js';
import { toolsFolder } from '../support/tools.js';
import { editorFor, eventually } from './support/editor.js';
import { SHOP } from './support/shop.js';

const editor = editorFor({ TACIT_MODELS: toolsFolder('models') });
const { box } = editor;
const hooksFile = join(box.env.HOME, '.copilot', 'hooks', 'tacit.json');

const kept = (kind) => texts(box.tacit('list', '--kind', kind));
const requestsWith = async (text) => (await editor.requests()).filter((request) => request.text.includes(text));

/** Starts a chat with Copilot's own agent, and returns the last that the model received. */
async function askCopilot(prompt) {
  await editor.newChat();
  await editor.chat(prompt);
  return eventually(async () => {
    const request = (await requestsWith(prompt)).findLast(({ tools }) => tools.length > 0);
    expect(request).toBeDefined();
    return { ...request, tools: request.tools.filter((name) => name.includes('tacit')).sort() };
  });
}

beforeAll(async () => {
  box.commit('Retry webhooks with an idempotency key', SHOP.files);
  // The editor has no network, so the search model is fetched for it.
  await fetchLocalModel({ models: box.env.TACIT_MODELS, runtime: 'auto' });
  box.tacit('remember', SHOP.cents, '--kind', 'decision', '--cite', 'src/money.ts:2-4');
  await editor.start();
});

describe('before the user agrees', () => {
  test('it asks, once', async () => {
    await editor.notice('Give Copilot Chat a memory?').waitFor();
    await editor.screenshot('first start');
    await editor.press(editor.notice('Give Copilot Chat a memory?'), 'Not Now');
    await editor.open();
    await editor.status.getByText('Tacit: setup needed').waitFor();
    await editor.enableCopilot();
    expect(await editor.notice('Give Copilot Chat a memory?').count()).toBe(0);
  });

  test('no tool is offered, and nothing is recalled or captured', async () => {
    const { text, tools } = await askCopilot('How do we store prices?');
    expect(tools).toEqual([]);
    expect(text).not.toContain(SHOP.cents);
    await expect(editor.tool('tacit_recall', { query: 'prices' })).rejects.toThrow();
    await editor.newChat();
    await editor.chat('@tacit what is the weather like?');
    expect(kept('turn')).toEqual([]);
    expect(existsSync(hooksFile)).toBe(false);
  });

  test('the status bar leads to setup, which says what it will write', async () => {
    await editor.status.click();
    expect(await editor.dialog.innerText()).toContain(hooksFile);
    await editor.press(editor.dialog, 'Turn On');
    await editor.notice('Tacit is on').waitFor();
    await editor.status.getByText('Tacit: semantic').waitFor();
    expect(kept('commit')).toEqual([expect.stringContaining('Retry webhooks')]);
    expect(box.git('status', '--porcelain')).toBe('');
  });
});

describe('an ordinary chat', () => {
  test('gets a memory that the command line saved, and each tool once', async () => {
    await editor.script({ when: 'amounts of money', reply: 'As whole cents, never as floats.' });
    const { text, tools } = await askCopilot('How do we store prices and other amounts of money?');
    expect(text).toContain(SHOP.cents);
    expect(tools).toEqual(['feedback', 'memory_files', 'recall', 'remember', 'task'].map((name) => `tacit_${name}`));
  });

  test('gets more at a later prompt, and shows what that was', async () => {
    const rule = 'Discount coupons expire at midnight in the time zone of the customer.';
    box.tacit('remember', rule, '--kind', 'decision');
    await editor.chat('When do discount coupons expire?');
    expect((await requestsWith('When do discount coupons expire?')).map(({ text }) => text).join()).toContain(rule);
    await editor.run('tacit.showRecalled');
    await editor.titled('1 memory recalled for the last prompt');
    expect(await editor.choices()).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/Discount coupons[^]*for the last prompt/),
        expect.stringMatching(/Prices are stored/),
      ]),
    );
    await editor.screenshot('recalled');
  });

  test('is captured', async () => {
    await eventually(() => expect(kept('turn')).toContain('As whole cents, never as floats.'));
  });

  test('can call the tools, and each call shows in the activity channel without its text', async () => {
    const input = { text: 'Refunds above 500 euros need a second approval.', kind: 'decision' };
    await editor.script(
      { when: 'Note the refund rule', tool: 'tacit_remember', input },
      { when: 'Saved as', tool: 'tacit_recall', input: { query: 'who signs off big reimbursements' } },
    );
    const { text } = await askCopilot('Note the refund rule');
    expect(text).toMatch(/source="agent"[^>]*>\nRefunds above 500 euros/);
    await editor.execute('tacit.showActivity');
    const output = () => editor.page.locator('.output-view .view-lines').innerText();
    await eventually(async () => expect(await output()).toMatch(/remember:\ssaved[^]*recall:\s\d\sfound/));
    expect(await output()).not.toMatch(/refund|reimburse/i);
    await editor.execute('workbench.action.closePanel');
  });

  test('keeps a plan for its own conversation, behind a link that opens it', async () => {
    const input = { command: 'create', path: '/memories/session/plan.md', file_text: '1. Split the invoice job\n' };
    await editor.script(
      { when: 'Write a plan', tool: 'tacit_memory_files', input },
      {
        when: 'Created /memories',
        reply: 'It is in [the plan](QUOTE).',
        quote: '(?<=link to )[\\w-]+://\\S+',
      },
    );
    await askCopilot('Write a plan');
    await editor.page.getByText('the plan', { exact: true }).click();
    await eventually(async () =>
      expect(await editor.activeDocument()).toMatchObject({ path: input.path, text: input.file_text }),
    );
    const [{ session }] = box.tacit('recalled').injections;
    expect(box.run(['files', 'view', input.path], { env: { TACIT_SESSION: session } }).stdout).toContain('invoice job');
    await editor.execute('workbench.action.closeAllEditors');
  });
});

describe('the tools', () => {
  test('store a summary, and retrieve 3 memories unless asked for more, and 10 at most', async () => {
    for (const city of 'Oslo Lima Pune Kyiv Accra Quito Hanoi Perth Tunis Porto Osaka Leeds'.split(' '))
      await editor.tool('tacit_remember', {
        summary: { topic: `Warehouse in ${city}`, decisions: [`${city} ships alone`] },
      });
    const usual = await editor.tool('tacit_recall', { query: 'warehouse' });
    expect(usual.text).toContain('Decisions:');
    expect(usual.data.results.map(({ kind }) => kind)).toEqual(['summary', 'summary', 'summary']);
    const { data } = await editor.tool('tacit_recall', { query: 'warehouse', maxResults: 50 });
    expect(data.results.length + data.omitted).toBe(10);
    await expect(editor.tool('tacit_recall', { query: 'warehouse', kind: 'rumour' })).rejects.toThrow(/kind/);
  });

  test('can be named with #, and switched off in Configure Tools', async () => {
    await editor.newChat();
    await editor.execute('workbench.action.chat.open');
    await editor.page.keyboard.type('#tacitRec', { delay: 30 });
    await editor.page.locator('.suggest-widget').getByText('tacitRecall').first().waitFor();
    await editor.page.keyboard.press('Escape');
    await editor.run('workbench.action.chat.configureTools');
    await editor.type('Configure Tools', 'tacitRemember');
    await editor.choice('Tacit').locator('.monaco-tl-twistie').click();
    await editor.choice('tacitRemember').getByRole('checkbox').click();
    await editor.press(editor.page.locator('.quick-input-widget'), 'OK');
    const { tools } = await askCopilot('Which tools are left?');
    expect(tools).toContain('tacit_recall');
    expect(tools).not.toContain('tacit_remember');
  });
});

describe('@tacit', () => {
  test('answers from memories, which it lists with their standing and citations', async () => {
    await editor.newChat();
    await editor.script({ when: 'Why are prices integers?', reply: 'Because floats lost a cent on large orders.' });
    const response = await editor.chat('@tacit Why are prices integers?');
    await response.getByText(/^Because floats lost/).waitFor();
    expect(await response.innerText()).toMatch(/Retrieved memories[^]*integer cents[^]*decision · agent/);
    expect((await requestsWith('Why are prices integers?')).some(({ text }) => text.includes(SHOP.cents))).toBe(true);
    await response.getByText('money.ts').first().click();
    await eventually(async () =>
      expect(await editor.activeDocument()).toMatchObject({ path: join(box.cwd, 'src/money.ts'), line: 2 }),
    );
    await editor.inBothThemes('participant');
  });

  test('remembers the previous message, and what it is told', async () => {
    await editor.chat('@tacit remember this');
    expect(kept('context')).toContain('Because floats lost a cent on large orders.');
    await editor.chat('@tacit Remember that invoices are numbered per calendar year.');
    expect(texts(box.tacit('recall', 'invoice numbering'))[0]).toBe('invoices are numbered per calendar year.');
  });

  test('summarizes the conversation', async () => {
    const summary = { topic: 'Integer prices', context: 'Rounding went wrong.', decisions: ['Keep cents.'] };
    await editor.script({ when: 'You keep the long-term memory', reply: JSON.stringify(summary) });
    await editor.chat('@tacit summarize this conversation');
    expect(kept('summary')[0]).toBe('Integer prices\nRounding went wrong.\nDecisions:\n- Keep cents.');
  });

  test('holds back what it hears for all projects, until it is confirmed', async () => {
    await editor.chat('@tacit In all my projects, always use tabs for indentation.');
    expect(kept('preference')).toEqual([]);
    await editor.run('tacit.review');
    await editor.choice('always use tabs').click();
    await editor.titled('always use tabs');
    await editor.choice('Save').click();
    await eventually(() =>
      expect(box.tacit('list', '--kind', 'preference').results).toMatchObject([{ scope: 'user' }]),
    );
  });

  test('offers to resume its last conversation after reopening', async () => {
    await editor.open();
    await editor.press(editor.notice('Why are prices integers?'), 'Resume');
    await editor.page.locator('.interactive-response').getByText('Continuing our conversation').waitFor();
    await editor.chat('@tacit And for taxes?');
    expect((await requestsWith('You are Tacit')).at(-1).text).toMatch(/Why are prices integers\?\nBecause floats lost/);
  });

  test("lets the editor's model summarize in the background, once allowed", async () => {
    await editor.run('tacit.useEditorModel');
    await editor.choice('Scripted Model').click();
    await editor.press(editor.dialog, 'Allow');
    await editor.notice('will summarize chats').waitFor();
    await editor.script({
      when: 'You keep the long-term memory',
      reply: '{"topic":"Taxes","context":"Taxes are in cents too."}',
    });
    await editor.chat('@tacit So taxes are cents too?');
    await editor.run('tacit.showJobs');
    await editor.choice('Run what is waiting').click();
    await editor.notice('Tacit summarized a conversation').waitFor();
    expect(kept('summary')[0]).toContain('Taxes are in cents too.');
  });

  test('says so when memory fails, and still answers', async () => {
    const file = 'settings.json';
    const config = box.at('tacit/config');
    const intact = readFileSync(join(config.cwd, file), 'utf8');
    config.write({ [file]: '{ broken' });
    await editor.status.getByText('Tacit: cannot open').waitFor();
    await editor.script({ when: 'Is anyone there?', reply: 'Still here.' });
    const response = await editor.chat('@tacit Is anyone there?');
    await response.getByText('Still here.').waitFor();
    expect(await response.innerText()).toMatch(/Answering without memory.*not valid JSON/);
    config.write({ [file]: intact });
    await editor.status.getByText('Tacit: semantic').waitFor();
  });
});

test("with Tacit's MCP server in the editor too, the model still sees each tool once", async () => {
  const server = { command: join(box.env.TACIT_HOME, 'data/launcher/tacit'), args: ['mcp'] };
  box.at('editor/User').write({ 'mcp.json': JSON.stringify({ servers: { tacit: server } }) });
  await eventually(async () => {
    await editor.execute('workbench.mcp.startServer', '*', { waitForLiveTools: true });
    expect(await editor.host(({ vscode }) => vscode.lm.tools.map(({ name }) => name))).toContain('mcp_tacit_recall');
  });
  await editor.execute('tacit.refresh');
  const { tools } = await askCopilot('Which tools are there now?');
  expect(tools.filter((name) => name.endsWith('recall'))).toEqual(['mcp_tacit_recall']);
});

test('a multi-root chat stays with the folder that it began in', { timeout: 300_000 }, async () => {
  const blog = box.repository('blog');
  const rule = 'Comments on posts are moderated before they appear.';
  blog.commit('Start the blog', { 'index.html': '<h1>Blog</h1>' });
  blog.tacit('remember', rule, '--kind', 'decision');
  await editor.openTogether('project', 'blog');
  await editor.status.getByText('Tacit: semantic').waitFor();
  await editor.show(join(blog.cwd, 'index.html'));
  const { text } = await askCopilot('Are comments on posts moderated?');
  expect(text).toContain(rule);
  expect(text).not.toContain(SHOP.cents);

  await editor.show(join(box.cwd, 'src/money.ts'));
  await editor.chat('And who reads those comments?');
  const turns = () => texts(blog.tacit('list', '--kind', 'turn'));
  await eventually(() => expect(turns()).toContain('And who reads those comments?'));
  expect(kept('turn').filter((turn) => turn.includes('comments'))).toEqual([]);
  expect((await askCopilot('Are prices stored as cents?')).text).toContain(SHOP.cents);
  await editor.open();
});

test('disconnecting removes the hooks and keeps the memories, none of them in plain text', async () => {
  await editor.run('tacit.disconnect');
  await editor.press(editor.dialog, 'Disconnect');
  await editor.status.getByText('Tacit: setup needed').waitFor();
  expect(existsSync(hooksFile)).toBe(false);
  expect(kept('decision')).toContain(SHOP.cents);
  expect(filesHolding(box.env.TACIT_HOME, 'integer cents')).toEqual([]);
});
