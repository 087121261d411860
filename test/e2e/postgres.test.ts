import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import postgres from 'postgres';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { PostgresRemote } from '../../src/adapters/remotes/postgres-remote.js';
import { startPostgres } from '../support/postgres.js';
import { filesHolding } from '../support/sandbox.js';
import { remoteSuite } from '../team/remote-suite.js';
import { person, syncAll, team } from '../team/team.js';

let server;
beforeAll(async () => void (server = await startPostgres()));
afterAll(() => server?.stop());

async function postgresBackend() {
  const address = await server.newDatabase();
  const sql = postgres(address, { max: 1, onnotice: () => undefined });
  onTestFinished(() => sql.end());
  return {
    address,
    dump: async () => JSON.stringify(await sql`SELECT * FROM tacit_records`),
    async snapshot() {
      await sql`CREATE TABLE snapshot AS TABLE tacit_records`;
      return () => sql`TRUNCATE tacit_records; INSERT INTO tacit_records TABLE snapshot`.simple();
    },
  };
}

remoteSuite(postgresBackend, { seeds: [1, 2, 3, 4, 5, 6] });

test('a retraction deletes the memory and its votes from the database', async () => {
  const backend = await postgresBackend();
  const [admin, second] = await team(backend, 'Admin', 'Second');
  const id = await admin.share('Soon gone');
  await syncAll(admin, second);
  await second.call('feedback', { id, verdict: 'confirm' });
  await second.sync();
  const sealed = (await admin.lines()).filter((line) => line.startsWith('record1'));
  expect(sealed).toHaveLength(2);
  await admin.call('forget', { id });
  await admin.sync();
  for (const line of sealed) expect(await backend.dump()).not.toContain(line);
  expect(await second.sync()).toMatchObject({ retracted: 1, rolledBack: false, sent: 0 });
});

test('teams that start at once in one database stay apart', async () => {
  const backend = await postgresBackend();
  const teams = await Promise.all(['One', 'Two', 'Three'].map((name) => team(backend, name, 'Reader')));
  for (const [admin] of teams) await admin.share(`From ${admin.name}`);
  await Promise.all(teams.map((members) => syncAll(...members)));
  for (const [admin, reader] of teams) expect(await reader.texts()).toEqual([`From ${admin.name}`]);
});

test('the password is in no file or output, also when it is wrong', async () => {
  const { address } = await postgresBackend();
  const admin = await person('Admin', { TACIT_LOG_LEVEL: 'debug' });
  const init = (url) => admin.run(['team', 'init', '--remote', '-'], { input: `${url}\n` });
  const wrong = init(address.replace(server.password, `${server.password}x`));
  expect(wrong.stderr).toContain('password authentication failed');
  const runs = [
    init(address),
    ...[['sync'], ['team', 'list', '--json'], ['status'], ['config']].map((args) => admin.run(args)),
  ];
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0, 0, 0]);
  for (const { stdout, stderr } of [wrong, ...runs, admin.run(['doctor'])])
    expect(stdout + stderr).not.toContain(server.password);
  expect(filesHolding(admin.root, server.password)).toEqual([]);
});

test('TLS is used where the server offers it, and the certificate is checked on request', async () => {
  const address = await server.newDatabase();
  const sql = postgres(address, { max: 1 });
  onTestFinished(() => sql.end());
  const [{ data_directory: data }] = await sql`SHOW data_directory`;
  const [key, certificate] = [join(data, 'server.key'), join(data, 'server.crt')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=tacit-test'.split(' ');
  const { uid, gid } = statSync(data);
  execFileSync('openssl', [...request, '-keyout', key, '-out', certificate], { uid, gid, stdio: 'pipe' });
  await sql`ALTER SYSTEM SET ssl = on`;
  await sql`SELECT pg_reload_conf()`;
  await expect.poll(async () => (await sql`SHOW ssl`)[0].ssl).toBe('on');

  async function usesTls(parameters) {
    const remote = new PostgresRemote(`${address}?application_name=probe${parameters}`, 'team');
    try {
      await remote.read(undefined);
      const [{ ssl }] = await sql`SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
        WHERE application_name = 'probe' ORDER BY backend_start DESC`;
      return ssl;
    } finally {
      await remote.close();
    }
  }
  expect([await usesTls(''), await usesTls('&sslmode=disable')]).toEqual([true, false]);
  await expect(usesTls('&sslmode=verify-full')).rejects.toThrow(/certificate/);
});
