// Times whole `tacit` processes that sync through a bare repository and through a PostgreSQL on loopback.
// Usage: npm run build && npx tsx bench/sync.ts <git repository whose commit messages become the memories>
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { newId } from '../src/core/memory/ids.js';
import { openMemory } from '../src/index.js';
import { startPostgres } from '../test/support/postgres.js';
import { loadCorpus } from './speed/corpus.js';
import { timeEach, timeOnce } from './speed/timing.js';

const MEMORIES = 10_000;
const CROWD = { members: 50, each: 20 };
const CITED_CODE =
  'export function delayOf(attempt: number): number {\n  return Math.min(100 * 2 ** attempt, 5000);\n}\n';

assert(process.argv[2], 'Name a git repository whose commit messages become the memories.');
const texts = [...loadCorpus([process.argv[2]]).records(MEMORIES)].map(({ text }) => text);
const root = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
const report = (measure: string, ms: number): void => console.log(`${measure}: ${(ms / 1000).toFixed(2)} s`);

function newMember() {
  const home = mkdtempSync(join(root, 'member-'));
  const cwd = join(home, 'project');
  mkdirSync(cwd);
  execFileSync('git', ['init', '--quiet'], { cwd });
  writeFileSync(join(cwd, 'retry.ts'), CITED_CODE);
  const settings = { TACIT_EMBEDDER: 'none', TACIT_SYNC_MINUTES: '0', TACIT_WORKER: 'false' };
  const place = { cwd, env: { PATH: process.env.PATH, HOME: home, TACIT_HOME: join(home, 'tacit'), ...settings } };
  return {
    async tacit(...args: string[]) {
      const command = [resolve('dist/cli.cjs'), ...args, '--json'];
      return JSON.parse((await promisify(execFile)(process.execPath, command, place)).stdout);
    },
    async use<Result>(work: (memory: Awaited<ReturnType<typeof openMemory>>) => Promise<Result>): Promise<Result> {
      const memory = await openMemory(place);
      return work(memory).finally(() => memory.close());
    },
  };
}

type Member = ReturnType<typeof newMember>;

/** Every fourth memory cites code. */
function share(member: Member, notes: string[]): Promise<string[]> {
  const records = notes.map((text, index) => ({ id: newId(), text, citations: index % 4 ? [] : ['retry.ts:1-3'] }));
  return member.use(async (memory) => {
    await memory.import({ records });
    return (await memory.share({ id: records.map(({ id }) => id) })).shared;
  });
}

async function found(remote: string, size: number): Promise<{ members: Member[]; fingerprint: string }> {
  const members = Array.from({ length: size }, newMember);
  return members[0]!.use(async (admin) => {
    const { fingerprint } = await admin.teamInit({ remote });
    for (const member of members.slice(1)) await admin.teamAdd(await member.use((memory) => memory.teamId({})));
    return { members, fingerprint };
  });
}

async function timePair(name: string, remote: string): Promise<void> {
  const { members, fingerprint } = await found(remote, 2);
  const [author, reader] = members as [Member, Member];
  await share(author, texts);
  const send = async () => assert.equal((await author.tacit('sync')).sent, MEMORIES);
  const join = async () =>
    assert.equal((await reader.tacit('team', 'join', fingerprint, '--remote', remote)).received, MEMORIES);
  report(`${name}, sending ${MEMORIES} memories`, await timeOnce(send));
  report(`${name}, a newcomer's first sync`, await timeOnce(join));
  const idle = Array.from({ length: 5 }, () => members).flat();
  report(`${name}, nothing new (median of ${idle.length})`, await timeEach(idle, (member) => member.tacit('sync')));
}

async function timeCrowd(remote: string): Promise<void> {
  const { members, fingerprint } = await found(remote, CROWD.members);
  const shared: string[] = [];
  for (const [index, member] of members.entries()) {
    await member.use((memory) => memory.teamJoin({ fingerprint, remote }));
    shared.push(...(await share(member, texts.slice(index * CROWD.each, (index + 1) * CROWD.each))));
  }
  const together = () => Promise.all(members.map((member) => member.tacit('sync')));
  report(`PostgreSQL, ${members.length} members sending ${CROWD.each} each at once`, await timeOnce(together));
  report('PostgreSQL, all of them syncing again', await timeOnce(together));
  let lost = 0;
  for (const member of members) {
    const { results } = await member.use((memory) => memory.list({ limit: shared.length }));
    const held = new Set(results.map(({ id }) => id));
    lost += shared.filter((id) => !held.has(id)).length;
  }
  console.log(`Memories missing, over all members: ${lost}`);
  assert.equal(lost, 0);
}

const server = await startPostgres();
try {
  execFileSync('git', ['init', '--quiet', '--bare', join(root, 'remote.git')]);
  await timePair('git', join(root, 'remote.git'));
  await timePair('PostgreSQL', await server.newDatabase());
  await timeCrowd(await server.newDatabase());
} finally {
  await server.stop();
  rmSync(root, { recursive: true, force: true });
}
