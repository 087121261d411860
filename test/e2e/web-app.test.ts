import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { failureOf } from '../../src/surfaces/http/messages.js';
import { launchChromium } from '../support/chromium.js';
import { sandbox, texts } from '../support/sandbox.js';
import { serve } from '../support/server.js';

const RETRY = 'export function retryDelay(attempt) {\n  const base = 250;\n  return base * 2 ** attempt;\n}\n';

/** Every step waits for what it needs, so this only decides how long a real failure takes to show. */
const PATIENCE_MS = 90_000;
vi.setConfig({ testTimeout: 600_000 });

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());

const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/** A project with its server and a page. Any error, policy violation or outside request in the page fails the test. */
async function setUp(variables = {}) {
  const box = sandbox({ TACIT_EMBEDDER: 'none', ...variables });
  box.commit('Add retries', { 'src/retry.js': RETRY });
  const [memory, server, context] = await Promise.all([box.open(), serve(box), browser.newContext()]);
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  // A notice goes away by itself, so each is noted as it appears.
  await page.addInitScript(() => {
    const note = () => (window.lastNotice = document.querySelector('.toast')?.textContent ?? window.lastNotice);
    new MutationObserver(note).observe(document, { subtree: true, childList: true, characterData: true });
  });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => message.type() === 'error' && !/^Failed to load/.test(message.text()) && faults.push(message.text()),
  );
  page.on('request', (request) => request.url().startsWith(server.url.origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const shown = (selector) => eventually(() => page.locator(selector).allTextContents());
  return {
    box,
    memory,
    server,
    page,
    shown,
    notice: () => eventually(() => page.evaluate(() => window.lastNotice)),
    rows: () => shown('.row p'),
    visit: (route = '/') => page.goto(`${server.url}#${route}`),
    click: (name) => page.getByRole('button', { name, exact: true }).click(),
    /** Waits for the key's control, as a person would. */
    async press(key) {
      await page.locator(`[aria-keyshortcuts="${key}"]:not([inert] *)`).waitFor();
      await page.keyboard.press(key);
    },
  };
}

const has = (text) => expect.stringContaining(text);

test('add, correct, pin and forget, with the keyboard alone', async () => {
  const { memory, page, shown, notice, rows, visit, press } = await setUp();
  await visit();
  await shown('.empty strong').toEqual(['No memories yet']);

  await press('n');
  await page.locator('textarea').waitFor();
  await page.keyboard.type('Retries start at 250 ms.');
  for (const text of ['decision', '', 'network', 'src/missing.js']) {
    await page.keyboard.press('Tab');
    await page.keyboard.type(text);
  }
  await page.keyboard.press('Enter');
  await shown('dialog [role=alert]').toEqual([has('src/missing.js')]);
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('src/retry.js:1-4');
  await page.keyboard.press('Enter');
  await shown('.citation .badge').toEqual(['valid']);

  await press('e');
  await page.locator('textarea').fill('Retries start at 250 ms and double.');
  await page.keyboard.press('Control+Enter');
  await rows().toEqual(['Retries start at 250 ms and double.']);
  await shown('.history ins').toEqual([' and double']);

  await press('p');
  await notice().toEqual(has('Pinned'));
  expect((await memory.list()).results).toMatchObject([
    { kind: 'decision', author: 'user', tags: ['network'], pinned: true, citations: [{ path: 'src/retry.js' }] },
  ]);

  await press('x');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Enter');
  await shown('dialog').toEqual([]);
  expect((await memory.list()).results).toHaveLength(1);
  await press('x');
  await page.getByLabel('Also erase 1 earlier version').press('Space');
  await page.keyboard.press('Control+Enter');
  await notice().toEqual('Forgotten.');
  expect(texts(await memory.list({ all: true }))).toEqual([]);
});

test('search as you type, filter, and see why a memory ranked', async () => {
  const { memory, page, shown, rows, visit, press, click } = await setUp();
  await memory.remember({ text: 'Invoices are numbered per customer.', kind: 'decision', tags: ['billing'] });
  await memory.remember({ text: 'Invoices were sent twice after a timeout.', kind: 'bug' });
  await memory.remember({ text: 'Use tabs.', scope: 'user' });
  await visit();
  await press('/');
  await page.keyboard.type('invoi');
  await rows().toEqual([has('Invoices'), has('Invoices')]);
  await page.keyboard.type('ces timeout');
  await shown('.row:first-child p').toEqual([has('sent twice')]);
  await page.keyboard.press('ArrowDown');
  await shown('.signals dt').toContain('Matching words');
  expect(page.url()).not.toMatch(/token|invoices/);

  await page.getByLabel('Search').fill('kubernetes');
  await shown('.empty strong').toEqual(['Nothing known about that']);
  await page.getByLabel('Search').fill('invoices');
  await page.getByLabel('Kind').selectOption('decision');
  await rows().toEqual([has('numbered')]);
  await page.reload();
  await rows().toEqual([has('numbered')]);
  await click('Clear');
  await page.getByLabel('Search').fill('');
  await page.getByLabel('Scope').selectOption('user');
  await rows().toEqual(['Use tabs.']);
});

test('the review queue shows what changed, and moves on as each is settled', async () => {
  const { box, memory, page, shown, rows, visit, press } = await setUp();
  for (const text of ['Delays double each time.', 'The first wait is 250 ms.'])
    await memory.remember({ text, citations: ['src/retry.js:1-4'] });
  box.write({ 'src/retry.js': RETRY.replace('250', '500') });
  await visit('/review');
  await shown('nav .badge').toEqual(['2']);
  await rows().toHaveLength(2);
  await page.keyboard.press('j');
  await shown('.diff > *').toEqual([expect.stringMatching(/^-.*250/), expect.stringMatching(/^\+.*500/)]);
  await press('r');
  await shown('.page .text').toEqual(['Delays double each time.']);
  await press('c');
  await shown('.empty strong').toEqual(['Nothing to review']);
  expect((await memory.verify()).results).toMatchObject([
    { status: 'superseded' },
    { citations: [{ state: 'valid' }] },
  ]);
});

test('a conversation: what was sent to it, what it suggested, and erasing its turns', async () => {
  const { box, memory, page, shown, notice, rows, visit, click } = await setUp({ TACIT_DISTIL: 'confirm' });
  await memory.pin({ id: (await memory.remember({ text: 'Never push to main.' })).id });
  const hook = (event, more) =>
    box.run(['hook', 'claude', event], { input: JSON.stringify({ session_id: 'chat-1', cwd: box.cwd, ...more }) });
  hook('start', { hook_event_name: 'SessionStart', source: 'startup' });
  const line = (type, content) =>
    `${JSON.stringify({ type, uuid: type, sessionId: 'chat-1', message: { role: type, content } })}\n`;
  box
    .at('home')
    .write({ 'chat.jsonl': line('user', 'Remember that staging runs on Postgres 16.') + line('assistant', 'Noted.') });
  hook('stop', { hook_event_name: 'Stop', transcript_path: `${box.env.HOME}/chat.jsonl` });

  await visit('/injections');
  await shown('.group').toEqual([expect.stringMatching(/^claude, at the start.*chat-1.*tokens/)]);
  await rows().toContain('Never push to main.');
  await page.getByRole('link', { name: 'Review' }).click();
  await click('Keep');
  await notice().toEqual('Saved.');
  const [kept] = (await memory.recall({ query: 'staging Postgres', kind: ['context', 'preference', 'decision'] }))
    .results;
  await visit(`/memory/${kept.id}`);
  await click('Forget');
  await page.getByLabel(/Also erase/).check();
  await page.getByRole('dialog').getByRole('button', { name: 'Forget' }).click();
  await notice().toEqual('Forgotten.');
  expect(texts(await memory.recall({ query: 'staging Postgres' }))).toEqual([]);
});

test("a memory is shared only after a person's yes, and a proposal can be declined", async () => {
  const { box, memory, page, shown, notice, visit, press, click } = await setUp();
  const { id } = await memory.remember({ text: 'Releases go out on Tuesdays.' });
  await visit(`/memory/${id}`);
  await press('s');
  await shown('dialog [role=alert]').toEqual([has('tacit team')]);
  await page.keyboard.press('Escape');

  box.at('remote.git').git('init', '--quiet', '--bare');
  box.git('remote', 'add', 'origin', '../remote.git');
  box.tacit('team', 'init');
  await press('s');
  await shown('dialog p').toEqual([has('Every member')]);
  expect((await memory.share({ id, dryRun: true })).alreadyShared).toEqual([]);
  await page.keyboard.press('Control+Enter');
  await notice().toEqual(has('Shared'));
  expect((await memory.share({ id, dryRun: true })).alreadyShared).toEqual([id]);
  await press('x');
  await shown('dialog p').toContainEqual(has('whole team'));
  await click('Cancel');
  await press('e');
  await shown('dialog p').toContainEqual(has('correction goes to the team'));
  await click('Cancel');

  await memory.proposeShare({ id: (await memory.remember({ text: 'My laptop is slow.' })).id });
  await press('2');
  await click('Keep private');
  await shown('.empty strong').toEqual(['Nothing to review']);
});

test("an admin forgets a teammate's memory alone, or erases it for everyone", async () => {
  const { box, memory, page, shown, notice, visit, press } = await setUp();
  box.at('remote.git').git('init', '--quiet', '--bare');
  const remote = `${box.root}/remote.git`;
  const teammate = await sandbox({ TACIT_EMBEDDER: 'none' }).open();
  const { fingerprint } = await memory.teamInit({ remote });
  await memory.teamAdd({ id: (await teammate.teamId()).id });
  await teammate.teamJoin({ fingerprint, remote });
  const ids = [];
  for (const text of ['Lunch is at noon.', 'The staging host is old.'])
    ids.push((await teammate.remember({ text })).id);
  await teammate.share({ id: ids });
  await teammate.sync();
  await memory.sync();

  for (const [id, forAll] of [
    [ids[0], false],
    [ids[1], true],
  ]) {
    await visit(`/memory/${id}`);
    await press('x');
    await shown('dialog p').toContainEqual(has('the rest of the team keeps it'));
    await page.getByLabel('Erase it for the whole team').setChecked(forAll);
    await page.getByRole('dialog').getByRole('button', { name: 'Forget' }).click();
    await notice().toEqual(has(forAll ? 'retraction' : 'Forgotten'));
  }
  await memory.sync();
  await teammate.sync();
  expect([texts(await memory.list()), texts(await teammate.list())]).toEqual([[], ['Lunch is at noon.']]);
});

test('a correction keeps the fields that were left alone, and its text survives a failed reload', async () => {
  const { memory, server, page, shown, notice, visit, press } = await setUp();
  const { id } = await memory.remember({
    text: 'Delays double.',
    tags: ['a, b'],
    citations: ['src/retry.js#retryDelay'],
  });
  await visit(`/memory/${id}`);
  await press('e');
  await page.locator('textarea').fill('Delays double each time.');
  await page.keyboard.press('Control+Enter');
  await notice().toEqual(has('Saved'));
  expect((await memory.list()).results).toMatchObject([
    { tags: ['a, b'], citations: [{ path: 'src/retry.js', start: 1 }] },
  ]);

  await shown('.page .text').toEqual(['Delays double each time.']);
  await press('e');
  await page.locator('textarea').fill('Half a thought');
  server.child.kill('SIGTERM');
  await server.done;
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await shown('.page > div > [role=alert]').toEqual([has('not answering')]);
  expect(await page.locator('textarea').inputValue()).toBe('Half a thought');
});

test('a task gathers notes and commits', async () => {
  const { box, memory, page, shown, notice, rows, visit, click } = await setUp();
  await memory.capture();
  await visit('/tasks');
  await click('Start a task');
  await page.getByLabel('Title').fill('Add jitter');
  await click('Start');
  await shown('h1').toEqual(['Add jitter']);
  box.commit('Spread retries out');
  await click('Add a note');
  await page.locator('textarea').fill('Measure under load.');
  await page.getByLabel('It is a next step').check();
  await click('Save');
  await rows().toEqual(['Measure under load.', has('Spread retries out')]);
  await click('Finish');
  await notice().toEqual('Finished.');
  await click('All tasks');
  await shown('.row .badge').toEqual(['done']);
});

test('the timeline loads as it is scrolled, and goes back to a day', async () => {
  const { memory, page, shown, rows, visit } = await setUp();
  const time = (index) => new Date(2026, 2, 1 + Math.floor(index / 40), 12, index % 40).toISOString();
  await memory.import({
    records: Array.from({ length: 120 }, (_, index) => ({ text: `Note ${index}`, time: time(index) })),
  });
  await visit('/timeline');
  for (const count of [50, 100]) {
    await rows().toHaveLength(count);
    await page.locator('.row').last().focus();
  }
  await rows().toEqual(Array.from({ length: 120 }, (_, index) => `Note ${119 - index}`));
  await shown('.group').toEqual([has('March 3'), has('March 2'), has('March 1')]);
  await page.getByLabel('Go back to').fill('2026-03-01');
  await rows().toHaveLength(40);
});

test('the graph opens a memory on a click, and centres on a file', async () => {
  const { memory, page, shown, rows, visit, press } = await setUp();
  const { id } = await memory.remember({ text: 'Delays double.', files: ['src/retry.js'] });
  await memory.remember({ text: 'Five attempts at most.', files: ['src/retry.js'] });
  await visit(`/memory/${id}`);
  await press('g');
  await rows().toEqual(['Five attempts at most.']);
  async function clickNode(label) {
    const locate = (wanted) => {
      const canvas = document.querySelector('.canvas');
      const node = canvas?._cyreg?.cy.nodes().filter((each) => each.data('label') === wanted)[0];
      // Nodes move when the canvas learns that a memory has opened beside it.
      return node && Math.abs(node.cy().width() - canvas.clientWidth) < 1 && node.renderedPosition();
    };
    const position = await (await page.waitForFunction(locate, label)).jsonValue();
    await page.locator('.canvas').click({ position });
  }
  await clickNode('Five attempts at most.');
  await shown('.page .text').toEqual(['Five attempts at most.']);
  await clickNode('src/retry.js');
  await rows().toHaveLength(2);
  await page.goBack();
  await rows().toHaveLength(1);

  await press('5');
  await rows().toEqual(['Delays double.']);
  await page.locator('.row').click();
  await shown('.page .text').toEqual(['Delays double.']);
  expect(page.url()).not.toContain(`around=${id}`);
});

test('a job that fails says why, and can be run again', async () => {
  const { box, memory, shown, visit, click } = await setUp({
    TACIT_EMBEDDER: 'command',
    TACIT_EMBEDDER_COMMAND: 'cat vector.json',
  });
  await memory.remember({ text: 'Delays double.' });
  await memory.runJobs();
  await memory.close();
  await visit('/jobs');
  await shown('.entry').toEqual([expect.stringMatching(/^Index by meaning.*command/)]);
  box.at('home').write({ 'vector.json': '[1, 0]' });
  await click('Run now');
  await shown('.entry .badge').toContain('done');
});

test('a memory file is edited in place', async () => {
  const { memory, page, shown, visit, click } = await setUp();
  await memory.writeFile({ path: '/memories/repo/plan.md', text: 'Step one.' });
  await visit();
  await page.getByText('Step one.').click();
  await click('Edit');
  await page.locator('textarea').fill('Step two.');
  await click('Save');
  await shown('.page .text').toEqual(['Step two.']);
  expect((await memory.readFile({ path: '/memories/repo/plan.md' })).text).toBe('Step two.');
});

test('markup in a memory stays text, under a strict policy', async () => {
  const { memory, page, shown, visit } = await setUp();
  const markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
  const { id } = await memory.remember({ text: `Text ${markup}`, title: markup, tags: [markup] });
  const response = await visit(`/graph?id=${id}`);
  await shown('.page h2, .page .text').toEqual([markup, `Text ${markup}`]);
  await page.keyboard.press('1');
  await shown('.row b').toEqual([`${markup} `]);
  expect([await page.title(), await page.locator('#app img, #app script').count()]).toEqual(['Tacit', 0]);
  expect(response.headers()['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self';/,
  );
});

test('the theme follows the system until it is switched, and failures are said', async () => {
  const { server, page, shown, visit, click } = await setUp();
  const brightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto(server.url.origin);
  await shown('[role=alert]').toEqual([has('no valid token')]);
  await visit();
  expect(await brightness()).toBeLessThan(50);
  await click('Light');
  await page.reload();
  await shown('.empty strong').toEqual(['No memories yet']);
  expect(await brightness()).toBeGreaterThan(200);
  server.child.kill('SIGTERM');
  await server.done;
  await page.keyboard.press('3');
  await shown('[role=alert]').toEqual([has('not answering')]);
});

test("in an editor's webview it works by messages alone", async () => {
  const { memory, server, page, shown, click } = await setUp();
  const { id } = await memory.remember({ text: 'Delays double.', citations: ['src/retry.js:2-3'] });
  const opened = [];
  await page.exposeFunction('toEditor', async ({ type, id, name, input, ...place }) =>
    type === 'call'
      ? {
          type: 'result',
          id,
          ...(await memory[name](input).then(
            (output) => ({ output }),
            (error) => ({ error: failureOf(error) }),
          )),
        }
      : { type: 'changed', n: opened.push(place) },
  );
  await page.addInitScript(() => {
    window.acquireVsCodeApi = () => ({ postMessage: async (message) => postMessage(await window.toEditor(message)) });
  });
  await page.goto(server.url.origin);
  await shown('.row p').toEqual(['Delays double.']);
  await page.evaluate((route) => postMessage({ type: 'navigate', route }), `/memory/${id}?correct`);
  await shown('dialog h2').toEqual(['Correct this memory']);
  await click('Cancel');
  await click('src/retry.js:2-3');
  await eventually(() => opened).toEqual([{ path: 'src/retry.js', start: 2, end: 3 }]);
});
