// Times the packaged extension inside a real VS Code, by keywords, on real commit messages.
// npm run package:vscode && npx tsx bench/vscode.ts <repository>... [--sizes 1000,10000]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openMemory } from '../src/index.js';
import { createEditor } from '../test/vscode/support/editor.js';
import { loadCorpus } from './speed/corpus.js';
import { fill } from './speed/tacit.js';
import { median, type Place, timeEach } from './speed/timing.js';

const { values: options, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: { sizes: { type: 'string', default: '1000,10000,100000' } },
});

const WINDOWS = 3;
const CITED = { file: 'cited.txt', lines: 20 };

const corpus = loadCorpus(repositories);
const { queries } = corpus;
// A message that was cherry-picked would be saved only once.
const notes = [...new Set(corpus.notes)];
const sizes = options.sizes.split(',').map(Number);
const editor = createEditor({ TACIT_EMBEDDER: 'none' });

/** The corpus is all commits, so a few notes are added that each cite a line. */
async function projectOf(size: number): Promise<Place> {
  const project = editor.box.repository(String(size));
  const place = { cwd: project.cwd, env: editor.box.env };
  project.commit('Start', { [CITED.file]: queries.slice(0, CITED.lines).join('\n') });
  await fill(place, corpus, size, () => undefined);
  const memory = await openMemory(place);
  for (const [line, text] of notes.slice(0, CITED.lines).entries())
    await memory.remember({ text, citations: [`${CITED.file}:${line + 1}`] });
  await memory.runJobs();
  await memory.close();
  return place;
}

/** As VS Code's own "Running Extensions" view reports it. */
async function activation({ cwd }: Place): Promise<number> {
  const times: number[] = [];
  while (times.length < WINDOWS) {
    await editor.open(`folder=${cwd}`);
    await editor.execute('workbench.action.showRuntimeExtensions');
    const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Tacit' });
    times.push(Number(/\d+/.exec(await row.locator('.activation-time').innerText())![0]));
    await editor.execute('workbench.action.closeAllEditors');
  }
  await editor.status.getByText('Tacit: keyword').waitFor();
  return median(times);
}

async function recallTool(): Promise<number> {
  const recall = (query: string): unknown => editor.tool('tacit_recall', { query });
  await timeEach(queries.slice(0, 50), recall);
  return timeEach(queries.slice(50), recall);
}

const rememberTool = (): Promise<number> =>
  timeEach(notes.slice(50), (text) => editor.tool('tacit_remember', { text }));

/** From sending a question until the model has it, with the memories. */
async function participant(): Promise<number> {
  const times: number[] = [];
  for (const query of queries.slice(0, 7)) {
    await editor.newChat();
    const sent = Date.now();
    await editor.chat(`@tacit What about ${query}`);
    const requests: { text: string; time: number }[] = await editor.requests();
    times.push(requests.find(({ text, time }) => time >= sent && text.startsWith('You are Tacit'))!.time - sent);
  }
  await editor.execute('workbench.action.closeAuxiliaryBar');
  return median(times);
}

/** From a save until its row is drawn. */
async function sidebar(): Promise<number> {
  await editor.execute('workbench.view.extension.tacit');
  const time = await timeEach([...notes.slice(CITED.lines, CITED.lines + 7).entries()], async ([index, note]) => {
    const mark = `Row ${index}:`;
    await editor.tool('tacit_remember', { text: `${mark} ${note}` });
    await editor.page.waitForFunction(`document.querySelector('[role=treeitem][aria-label*="${mark}"]')`);
  });
  await editor.execute('workbench.view.explorer');
  return time;
}

async function codeLenses({ cwd }: Place): Promise<number> {
  await editor.show(join(cwd, CITED.file));
  return timeEach(queries.slice(0, 21), async () => {
    const lenses = await editor.lenses();
    if (lenses !== CITED.lines) throw new Error(`There are ${lenses} lenses.`);
  });
}

const MEASURES: Record<string, (place: Place) => Promise<number>> = {
  Activation: activation,
  'Recall tool': recallTool,
  'Remember tool': rememberTool,
  'Code lenses of a file': codeLenses,
  'Save until its sidebar row': sidebar,
  'Question to @tacit until the model has it': participant,
};

const rows = new Map(Object.keys(MEASURES).map((name) => [name, [] as string[]]));
try {
  editor.box.tacit('setup', 'copilot', '--yes');
  const places: Place[] = [];
  for (const size of sizes) places.push(await projectOf(size));
  await editor.start();
  // A list draws only the rows that fit.
  await editor.page.setViewportSize({ width: 1000, height: 2400 });
  for (const [index, place] of places.entries()) {
    for (const [name, measure] of Object.entries(MEASURES)) {
      const time = (await measure(place)).toFixed(0);
      rows.get(name)!.push(time);
      console.error(`${sizes[index]} | ${name} | ${time}`);
    }
  }
} finally {
  await editor.stop();
}

console.log(`| Median, ms | ${sizes.map((size) => size.toLocaleString('en')).join(' | ')} |`);
console.log(`|${' --- |'.repeat(sizes.length + 1)}`);
for (const [name, times] of rows) console.log(`| ${name} | ${times.join(' | ')} |`);
