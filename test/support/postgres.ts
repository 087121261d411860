import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import postgres from 'postgres';
import { freePort } from './free-port.js';
import { findOnPath, installPackages } from './system-packages.js';

const DEBIAN = '/usr/lib/postgresql';

function findPrograms() {
  const installed = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin/initdb')) : [];
  const initdb = installed.find(existsSync) ?? findOnPath('initdb');
  return initdb && dirname(initdb);
}

/** PostgreSQL refuses to run as root. */
function unprivileged(folder) {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' })));
  chownSync(folder, uid, gid);
  return { uid, gid };
}

/** A throwaway server on loopback, installed first if need be. */
export async function startPostgres() {
  if (!findPrograms()) installPackages('postgresql');
  const folder = mkdtempSync(join(tmpdir(), 'tacit-postgres-'));
  const [data, passwordFile] = [join(folder, 'data'), join(folder, 'password')];
  const [password, port] = [randomBytes(12).toString('hex'), await freePort()];
  const options = { cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C' }, ...unprivileged(folder) };
  writeFileSync(passwordFile, password);
  const setup = ['-D', data, '-U', 'tacit', '--pwfile', passwordFile, '-A', 'scram-sha-256', '-E', 'UTF8', '--no-sync'];
  execFileSync(join(findPrograms(), 'initdb'), setup, options);
  const listening = ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', ''];
  const server = spawn(join(findPrograms(), 'postgres'), listening, {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'exit');
  let log = '';
  await new Promise((resolve, reject) => {
    server.stderr.on('data', (text) => (log += text).includes('ready to accept connections') && resolve(undefined));
    void exited.then(() => reject(new Error(`PostgreSQL did not start: ${log}`)));
  });
  const urlOf = (database) => `postgres://tacit:${password}@127.0.0.1:${port}/${database}`;
  return {
    password,
    /** Returns its URL. */
    async newDatabase() {
      const name = `team_${randomBytes(6).toString('hex')}`;
      const sql = postgres(urlOf('postgres'));
      await sql`CREATE DATABASE ${sql(name)}`.finally(() => sql.end());
      return urlOf(name);
    },
    async stop() {
      server.kill('SIGINT');
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
