import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { applicationData } from '../../src/adapters/agents/client-folders.js';
import { withBlock } from '../../src/adapters/agents/marked-block.js';
import { filesUnder, sandbox, texts } from '../support/sandbox.js';
import * as samples from './samples.js';

async function setUp() {
  const box = sandbox({ TACIT_EMBEDDER: 'none' });
  const memory = await box.open();
  const editor = relative(box.env.HOME, join(applicationData(box.env.HOME, {}), 'Code', 'User'));
  const all = async (more = {}) => (await memory.list({ limit: 100, ...more })).results;
  return {
    box,
    home: box.at('home'),
    editor,
    memory,
    all,
    allTexts: async () => texts({ results: await all() }).sort(),
  };
}

const contents = (folder) => filesUnder(folder).map((file) => [file, readFileSync(file).toString('base64')]);

/** Each puts a sample in the source's usual place, and returns how many memories it holds. */
const INSTALL = {
  vscode({ box, home, editor }) {
    const storage = (hash) => `${editor}/workspaceStorage/${hash}`;
    const memories = 'GitHub.copilot-chat/memory-tool/memories';
    home.write({
      [`${editor}/globalStorage/github.copilot-chat/memory-tool/memories/style.md`]: 'Short answers.\n',
      [`${storage('a')}/workspace.json`]: JSON.stringify({ folder: pathToFileURL(box.cwd) }),
      [`${storage('a')}/${memories}/repo/build/notes.md`]: 'Build with make.\n',
      [`${storage('a')}/${memories}/c2Vzc2lvbg/plan.md`]: 'A plan.\n',
      [`${storage('b')}/workspace.json`]: JSON.stringify({ folder: pathToFileURL(home.cwd) }),
      [`${storage('b')}/${memories}/repo/other.md`]: 'Another project.\n',
    });
    return 2;
  },
  'copilot-memory'({ home, editor }) {
    const folder = `${editor}/globalStorage/philippham.copilot-persistent-memory`;
    home.write({
      [`${folder}/memories.json`]: JSON.stringify(samples.COPILOT_MEMORIES),
      [`${folder}/conversations.json`]: JSON.stringify(samples.COPILOT_CONVERSATIONS),
    });
    return 3;
  },
  flowbaby({ box }) {
    box.write({
      '.flowbaby/data/a/1.txt': samples.FLOWBABY_SUMMARY,
      '.flowbaby/data/.cognee_fs_cache/2.txt': 'A cache.',
      '.flowbaby/.trash/3.txt': 'Cleared.',
      '.flowbaby-pre-0.7.0-backup-20260101/data/4.txt': samples.FLOWBABY_CONVERSATION,
    });
    return 2;
  },
  'claude-code'({ box, home }) {
    const folder = `.claude/projects/${box.cwd.replace(/[^a-z\d]/gi, '-')}/memory`;
    home.write({
      [`${folder}/MEMORY.md`]:
        '# Memory\n\n## Index\n- [Reviews](reviews.md) — keep them small\n\n## Build\nNeeds Node 22.\n',
      [`${folder}/reviews.md`]:
        '---\nname: Reviews\ndescription: Keep reviews small\nmetadata:\n  type: feedback\n---\nUnder 400 lines.\n',
    });
    return 2;
  },
  'claude-mem'({ box }) {
    samples.claudeMemDatabase(join(box.at('home/.claude-mem').cwd, 'claude-mem.db'), box.cwd).close();
    return 3;
  },
  'mcp-memory'({ box }) {
    const server = { env: { MEMORY_FILE_PATH: '${workspaceFolder}/graph.jsonl' } };
    box.write({
      'graph.jsonl': samples.MCP_GRAPH,
      '.vscode/mcp.json': `// ours\n${JSON.stringify({ servers: { server } })}`,
    });
    return 4;
  },
  markdown({ box }) {
    box.write({
      'AGENTS.md': samples.INSTRUCTIONS,
      'docs/adr/0001-use-jwt.md': samples.decision('1. Use JWT', 'Accepted'),
    });
    symlinkSync('AGENTS.md', join(box.cwd, 'CLAUDE.md'));
    return 3;
  },
};

async function imported(source) {
  const context = await setUp();
  INSTALL[source](context);
  return { ...context, report: await context.memory.importFrom({ source }) };
}

describe.each(Object.keys(INSTALL))('%s', (source) => {
  test('is found, previewed, left unaltered and repeatable', async () => {
    const context = await setUp();
    const { box, home, memory, all } = context;
    await expect(memory.importFrom({ source })).rejects.toMatchObject({ code: 'not_found' });
    const count = INSTALL[source](context);
    const sources = () => [...contents(home.cwd), ...contents(box.cwd).filter(([file]) => !file.includes('.git'))];
    const before = sources();

    const preview = box.tacit('import', '--from', source, '--dry-run');
    expect(preview).toMatchObject({ imported: count, failed: 0, preview: { length: count } });
    expect((await memory.status()).stores).toEqual([]);

    expect(await memory.importFrom({ source })).toMatchObject({ imported: count, skipped: 0, failed: 0 });
    for (const dryRun of [true, false])
      expect(await memory.importFrom({ source, dryRun })).toMatchObject({ imported: 0, skipped: count });
    expect((await all()).map(({ author }) => author)).toEqual(Array(count).fill('import'));
    expect(sources()).toEqual(before);
  });
});

test("VS Code's files keep their paths and never overwrite ours", async () => {
  const { memory, report } = await imported('vscode');
  expect(report.leftOut).toEqual([{ what: 'files of single conversations', count: 1 }]);
  expect((await memory.readFile({ path: '/memories/repo/build/notes.md' })).text).toBe('Build with make.\n');
  await memory.writeFile({ path: '/memories/style.md', text: 'Long answers.' });
  expect((await memory.importFrom({ source: 'vscode' })).leftOut[0].what).toContain('/memories/style.md');
  expect((await memory.readFile({ path: '/memories/style.md' })).text).toBe('Long answers.');
});

test("Copilot Memory gives only this project's entries, or those of the project named", async () => {
  const { memory, report, all, allTexts } = await imported('copilot-memory');
  expect(report.leftOut).toEqual([{ what: 'entries of the project "blog"', count: 1 }]);
  expect(await all({ kind: 'decision' })).toMatchObject([
    { text: 'Use pnpm, never npm.', tags: ['tooling'], time: '2026-03-14T09:30:00.000Z' },
  ]);
  await memory.importFrom({ source: 'copilot-memory', project: 'blog' });
  expect(await allTexts()).toContain('The blog is built with Hugo.');
});

test("Flowbaby's summaries keep their structure, status and time", async () => {
  const { all } = await imported('flowbaby');
  expect(await all()).toMatchObject([
    {
      text: 'User asked: Which port?\n\nAssistant answered: 8080.',
      time: new Date(2026, 0, 16, 12, 0, 0, 123).toISOString(),
    },
    {
      kind: 'summary',
      status: 'record',
      title: 'Session storage',
      time: '2026-01-15T08:00:00.000Z',
      details: {
        context: 'Logins were lost on deploy.\n## Not a section\nReferences: src/session.ts',
        decisions: ['Keep sessions in Redis', 'Expire them after 14 days'],
        openQuestions: [],
        planId: '014',
      },
    },
  ]);
});

test("Claude Code's index lines are not imported beside their topics", async () => {
  const { allTexts, all } = await imported('claude-code');
  expect(await allTexts()).toEqual(['Keep reviews small\nUnder 400 lines.', 'Memory › Build\nNeeds Node 22.']);
  expect(await all({ kind: 'preference' })).toMatchObject([{ title: 'Reviews' }]);
});

test("Claude Code's memory is found for a very long path, and not at a relative place that it ignores", async () => {
  const { box, home } = await setUp();
  const project = box.repository('deep/'.repeat(45));
  const name = `${project.cwd.replace(/[^a-z\d]/gi, '-').slice(0, 200)}-1x2y3z`;
  home.write({ [`.claude/projects/${name}/memory/build.md`]: 'Needs Node 22.' });
  project.write({ '.claude/settings.local.json': '{"autoMemoryDirectory": "docs"}', 'docs/guide.md': 'A guide.' });
  project.tacit('import', '--from', 'claude-code');
  expect(texts(project.tacit('list'))).toEqual(['Needs Node 22.']);
});

test('claude-mem is read with its WAL while it runs, without sensitive entries', async () => {
  const { box, memory, all } = await setUp();
  const database = samples.claudeMemDatabase(join(box.root, 'live.db'), box.cwd);
  const report = await memory.importFrom({ source: 'claude-mem', path: '../live.db' });
  database.close();
  expect(report.leftOut.map(({ what }) => what)).toEqual([
    'observations marked sensitive',
    'entries of the project "blog"',
  ]);
  expect(await all()).toMatchObject([
    { kind: 'turn', speaker: 'user', text: 'Totals are off by a cent', session: 'host-1' },
    { kind: 'summary', text: 'Fix checkout\nLearned: Floats drift\nNext steps:\n- Migrate carts' },
    { kind: 'bug', text: 'Rounding in carts\nTotals drifted.\n- Use cents', files: ['src/cart.ts'], tags: ['gotcha'] },
  ]);
});

test("claude-mem's database is found where its settings moved it", async () => {
  const { box, home, memory } = await setUp();
  home.write({ '.claude-mem/settings.json': JSON.stringify({ CLAUDE_MEM_DATA_DIR: '~/moved' }) });
  samples.claudeMemDatabase(join(box.at('home/moved').cwd, 'claude-mem.db'), box.cwd).close();
  expect(await memory.importFrom({ source: 'claude-mem' })).toMatchObject({ imported: 3 });
});

test('a memory server that Claude Code has for this project alone is found', async () => {
  const { box, home, memory } = await setUp();
  const using = (name) => ({ mcpServers: { memory: { env: { MEMORY_FILE_PATH: join(home.cwd, name) } } } });
  home.write({
    '.claude.json': JSON.stringify({ projects: { [box.cwd]: using('ours.jsonl'), [home.cwd]: using('other.jsonl') } }),
    'ours.jsonl': samples.MCP_GRAPH,
    'other.jsonl': samples.MCP_GRAPH,
  });
  expect((await memory.importFrom({ source: 'mcp-memory' })).places).toEqual([join(home.cwd, 'ours.jsonl')]);
});

test.each(['markdown', 'claude-code'])(
  "in user memory, one project's %s file does not correct another's",
  async (source) => {
    const { box, allTexts } = await setUp();
    for (const name of ['api', 'blog']) {
      const project = box.repository(name);
      project.write({ 'MEMORY.md': `# Style\nAs in the ${name}.` });
      project.tacit('import', '--from', source, 'MEMORY.md', '--scope', 'user');
    }
    expect(await allTexts()).toEqual(['Style\nAs in the api.', 'Style\nAs in the blog.']);
  },
);

test("Memoflow's answers are imported once, whichever query they came from", async () => {
  const { box, memory, all } = await setUp();
  const { results } = samples.MEMOFLOW_ANSWER;
  box.write({
    'a.json': JSON.stringify(samples.MEMOFLOW_ANSWER),
    'b.json': JSON.stringify([{ ...results[0], score: 0.1 }]),
  });
  await expect(memory.importFrom({ source: 'memoflow' })).rejects.toMatchObject({
    hint: expect.stringContaining('/query'),
  });
  await memory.importFrom({ source: 'memoflow', path: 'a.json' });
  expect(await memory.importFrom({ source: 'memoflow', path: 'b.json' })).toMatchObject({ imported: 0, skipped: 1 });
  expect(await all()).toMatchObject([
    { text: 'Retries need an idempotency key', tags: ['annotation', 'webhooks'], time: '2026-02-18T10:00:00.000Z' },
    { text: 'Retry webhooks three times' },
  ]);
});

describe('Markdown', () => {
  test('is split at headings, but not inside code', async () => {
    const { all } = await imported('markdown');
    expect(texts({ results: await all({ file: 'AGENTS.md' }) }).sort()).toEqual([
      'Guide › Style\n- Use tabs.',
      'Guide › Testing\nRun `make check` first.\n\n```sh\n# not a heading\nmake check\n```',
    ]);
  });

  test.each([
    ['Superseded by [2. Use sessions](0002-use-sessions.md)', 'Accepted'],
    ['Superceded by ADR-0002 on 2026-03-01', 'Accepted'],
    ['Accepted', 'Accepted\n\nSupersedes [1. Use JWT](0001-use-jwt.md)'],
  ])('links decisions: "%s" and "%s"', async (first, second) => {
    const { box, memory, all } = await setUp();
    box.write({
      'doc/adr/0001-use-jwt.md': samples.decision('1. Use JWT', first),
      'doc/adr/0002-use-sessions.md': samples.decision('2. Use sessions', second),
      'doc/adr/0003-use-redis.md':
        '---\nstatus: accepted\ndate: 16 Feb 2026\n---\n# Use Redis\n\nIt replaces 2 caches.',
      'doc/adr/template.md': samples.decision('Title', 'Proposed'),
    });
    await memory.importFrom({ source: 'markdown' });
    const current = await all();
    expect(current).toMatchObject([
      { title: '2. Use sessions', kind: 'decision', status: 'record', time: '2026-02-17T00:00:00.000Z' },
      { title: 'Use Redis', status: 'record', time: '2026-02-16T00:00:00.000Z', replaces: [] },
    ]);
    expect((await all({ all: true })).find(({ title }) => title === '1. Use JWT').replacedBy).toEqual([current[0].id]);
  });

  test.each([
    ['Supersedes [the queue](0002-queue.md)', ['Queue']],
    ['Supersedes [the queue](https://example.com/adr/0002-queue.md)', ['Queue']],
    ['Supersedes [logs](../ops/0001-logs.md)', ['Logs']],
    ['Supersedes ADR 1 and 3', ['Hosts', 'Names']],
    ['Supersedes 1 as of 3 May 2026, after 3 outages', ['Hosts']],
    ['Supersedes [an idea](https://example.com/pull/3)', []],
    ['Supersedes ADR 2', []],
  ])('"%s" replaces no record but %j', async (link, replaced) => {
    const { box, memory, all } = await setUp();
    const titles = {
      'app/0001': 'Hosts',
      'app/0002-queue': 'Queue',
      'app/0002-cache': 'Cache',
      'app/0003': 'Names',
      'ops/0001-logs': 'Logs',
    };
    for (const [name, title] of Object.entries(titles))
      box.write({ [`adr/${name}.md`]: samples.decision(title, 'Accepted') });
    box.write({ 'adr/app/0004.md': samples.decision('New', `Accepted\n\n${link}`) });
    await memory.importFrom({ source: 'markdown' });
    const superseded = (await all({ all: true })).filter(({ replacedBy }) => replacedBy.length);
    expect(superseded.map(({ title }) => title).sort()).toEqual(replaced);
  });

  test('a decision stands when it is superseded only in part, or only in an example', async () => {
    const { box, memory, all } = await setUp();
    box.write({
      'adr/1.md': samples.decision('Networks', 'Partly superseded by ADR 2'),
      'adr/2.md': '# Status lines\n\n```yaml\nstatus: deprecated\nsuperseded by 1\n```',
    });
    await memory.importFrom({ source: 'markdown' });
    expect((await all()).map(({ status }) => status)).toEqual(['active', 'active']);
  });

  test('an edit arrives as a correction, also when it is taken back, and what was forgotten stays away', async () => {
    const { box, memory, all, allTexts } = await setUp();
    for (const port of [3000, 8080, 3000, 3000]) {
      box.write({ 'notes/dev.md': `# Port\nIt is ${port}.` });
      await memory.importFrom({ source: 'markdown', path: 'notes' });
      expect(await allTexts()).toEqual([`Port\nIt is ${port}.`]);
    }
    await memory.forget({ id: (await all())[0].id });
    expect(await memory.importFrom({ source: 'markdown', path: 'notes' })).toMatchObject({ imported: 0, skipped: 1 });
  });

  test('leaves out the block that Tacit itself keeps in an instruction file', async () => {
    const { box, memory, allTexts } = await setUp();
    box.write({ 'AGENTS.md': withBlock('Use tabs.\n', '## Memory\nA copy of a memory.', 'AGENTS.md') });
    await memory.importFrom({ source: 'markdown' });
    expect(await allTexts()).toEqual(['Use tabs.']);
  });

  test('follows no link out of the project, and masks secrets in the preview', async () => {
    const { box, home, memory } = await setUp();
    home.write({ 'private.md': 'A diary.' });
    box.write({ 'CLAUDE.md': `export PGPASSWORD=${'Fake'}123x` });
    mkdirSync(join(box.cwd, 'adr'));
    for (const link of ['AGENTS.md', 'adr/0001.md']) symlinkSync(join(home.cwd, 'private.md'), join(box.cwd, link));
    const { preview } = await memory.importFrom({ source: 'markdown', dryRun: true });
    expect(preview).toHaveLength(1);
    expect(preview[0].text).toMatch(/^export PGPASSWORD=(?!Fake)/);
  });
});

test('the command names each fault, imports the rest and exits with 1', () => {
  const box = sandbox({ TACIT_EMBEDDER: 'none' });
  box.write({ 'memory.jsonl': `${samples.MCP_GRAPH}\n{"type":"entity","na` });
  const { status, stdout } = box.run(['import', '--from', 'mcp-memory', 'memory.jsonl']);
  expect(status).toBe(1);
  expect(stdout).toContain('memory.jsonl:4: The record is torn');
  expect(stdout).toContain('Imported 4 memories; 1 could not be read.');
});
