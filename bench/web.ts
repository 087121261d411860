// Times the web app in Chromium, on a store of real commit messages.
// npx tsx bench/web.ts <repository>... [--size 100000]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { openMemory } from '../src/index.js';
import { launchChromium } from '../test/support/chromium.js';
import { loadCorpus } from './speed/corpus.js';
import { timeEach, timeOnce } from './speed/timing.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: 'string', default: '100000' } },
});
const corpus = loadCorpus(positionals);
const report = (measure: string, milliseconds: number): void =>
  console.log(`${measure}: ${milliseconds.toFixed(0)} ms`);

async function measure(page: Page, url: string): Promise<void> {
  // Checked on every frame, where a locator would back off.
  const until = (selector: string): Promise<unknown> =>
    page.waitForFunction((wanted) => document.querySelector(wanted), selector);
  report('Open to first rows', await timeOnce(() => page.goto(url).then(() => until('.row'))));
  await page.waitForLoadState('networkidle');

  const pages = Array.from({ length: 20 }, (_, at) => 50 * (at + 2));
  const scroll = (rows: number): Promise<unknown> =>
    page.waitForFunction((count) => {
      document.querySelector('.content')!.scrollTop = 1e9;
      return document.querySelectorAll('.row').length >= count;
    }, rows);
  report('Scroll to 50 more rows, median of 20', await timeEach(pages, scroll));

  const openNext = (): Promise<unknown> => page.keyboard.press('j').then(() => until('.page > :not([inert]) .history'));
  report('Open the next memory with 1,000 rows loaded, median of 20', await timeEach(pages, openNext));

  const queries = corpus.queries.slice(0, 5).map((query) => query.slice(0, 20));
  const keystrokes = queries.flatMap((query) => [...query].map((_, at) => query.slice(0, at + 1)));
  const type = (text: string): Promise<unknown> =>
    page
      .getByLabel('Search')
      .fill(text)
      .then(() => until('[aria-busy=false]'));
  report('Keystroke to results, median of 100', await timeEach(keystrokes, type));
  report(
    'Timeline',
    await timeOnce(() =>
      page
        .getByRole('link', { name: 'Timeline' })
        .click()
        .then(() => until('.day')),
    ),
  );
}

const home = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
const place = {
  cwd: join(home, 'project'),
  env: {
    PATH: process.env.PATH,
    HOME: home,
    TACIT_HOME: join(home, 'tacit'),
    TACIT_EMBEDDER: 'none',
    TACIT_WORKER: 'false',
  },
};
mkdirSync(place.cwd);
const memory = await openMemory(place);
await memory.import({ records: [...corpus.records(Number(values.size))] });
await memory.runJobs();
await memory.close();

const server = spawn(process.execPath, [resolve('dist/cli.cjs'), 'serve', '0'], place);
const [url] = await once(server.stdout, 'data');
const browser = await launchChromium();
try {
  await measure(await browser.newPage(), String(url).trim());
} finally {
  await browser.close();
  server.kill();
  await once(server, 'close');
  rmSync(home, { recursive: true });
}
