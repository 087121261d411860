import { chmodSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { remoteSuite } from './remote-suite.js';
import { gitBackend, person, team } from './team.js';

remoteSuite(gitBackend, { seeds: [1] });

test('the commands work through origin, and leave branches, hooks and the work tree alone', async () => {
  const backend = gitBackend();
  const [author, reader] = [await person('Test Author'), await person('Test Reader')];
  for (const each of [author, reader]) each.git('remote', 'add', 'origin', backend.address);
  author.commit('Start', { 'retry.ts': 'export const attempts = 3;\n' });
  reader.commit('Start', { 'retry.ts': 'export const attempts = 5;\n' });
  author.write({ '.git/hooks/pre-push': '#!/bin/sh\nexit 1\n' });
  chmodSync(join(author.cwd, '.git/hooks/pre-push'), 0o755);

  const { fingerprint } = author.tacit('team', 'init');
  expect(reader.run(['team', 'join', fingerprint]).stderr).toContain('not a member');
  const { stdout: publicId } = reader.run(['team', 'id']);
  expect(publicId).toMatch(/^\S+\n$/);
  author.tacit('team', 'add', publicId);
  reader.tacit('team', 'join', fingerprint);
  const { id } = author.tacit('remember', 'Uploads retry three times', '--cite', 'retry.ts:1');
  expect(author.run(['share', id]).stderr).toContain('confirmation');
  expect(author.tacit('sync').sent).toBe(0);
  author.tacit('share', id, '--yes');
  author.tacit('sync');
  reader.tacit('sync');

  const [found] = reader.tacit('recall', 'uploads retry').results;
  expect(found).toMatchObject({ id, author: 'teammate', speaker: 'Test Author', citations: [{ state: 'changed' }] });
  expect(backend.git('for-each-ref', '--format=%(refname)')).toBe(`refs/tacit/${fingerprint}\n`);
  for (const each of [author, reader]) {
    expect(each.git('status', '--porcelain') + each.git('fsck')).toBe('');
    expect(each.git('branch', '--all')).toBe('* main');
  }
});

test.each([{}, { TACIT_KEY: 'ab'.repeat(32) }])(
  'a script shares, corrects and forgets across clones: %o',
  async (key) => {
    const { address } = gitBackend();
    const [first, second] = [await person('First', key), await person('Second', key)];
    const remember = (who, ...args) => {
      const { id } = who.tacit('remember', ...args);
      who.tacit('share', id, '--yes');
      return id;
    };
    first.commit('Start');
    first.git('remote', 'add', 'origin', address);
    first.git('push', '--quiet', 'origin', 'main');
    const { fingerprint } = first.tacit('team', 'init');
    const port = remember(first, 'The port is 3000');
    const ours = remember(first, 'The port is 8080', '--replaces', port);
    first.tacit('team', 'add', second.at('nowhere').tacit('team', 'id').id);
    const clone = second.at('clone');
    clone.git('clone', '--quiet', '--branch', 'main', address, '.');
    clone.tacit('team', 'join', fingerprint);
    expect(clone.tacit('recall', 'port').results[0].id).toBe(ours);

    const theirs = remember(clone, 'The port is 9090', '--replaces', port);
    expect(clone.tacit('show', theirs).conflictsWith).toEqual([ours]);
    expect(first.run(['forget', ours]).stderr).toContain('for the whole team');
    first.tacit('forget', ours, '--yes');
    for (const each of [first, clone, first]) each.tacit('sync');
    for (const each of [first, clone])
      expect(each.tacit('list').results).toMatchObject([{ id: theirs, conflictsWith: [] }]);
  },
);

test('a worker sends a share, and the start of a conversation fetches it', async () => {
  const [admin, second] = await team(gitBackend(), 'Admin', 'Second');
  const env = { TACIT_WORKER: 'true', TACIT_SYNC_MINUTES: '5' };
  const settled = (member) =>
    vi.waitFor(async () => {
      const { jobs } = await member.call('jobs');
      expect(jobs.filter(({ state, time }) => state !== 'done' && Date.parse(time) < Date.now() + 120_000)).toEqual([]);
    }, 60_000);
  second.run(['sync'], { env });
  admin.run(['share', await admin.save('Deploys go out on Tuesdays'), '--yes'], { env });
  await settled(admin);

  (await second.workspace.storeFor('repo')).run(`UPDATE jobs SET due = 0 WHERE kind = 'sync'`);
  const input = JSON.stringify({ session_id: 'one', cwd: second.cwd, source: 'startup' });
  expect(second.run(['hook', 'claude', 'start'], { env, input }).status).toBe(0);
  await settled(second);
  expect(await second.texts()).toEqual(['Deploys go out on Tuesdays']);
});

test('a process that does not sync in the background leaves a queued sync to one that does', async () => {
  const [admin, second] = await team(gitBackend(), 'Admin', 'Second');
  const env = { TACIT_SYNC_MINUTES: '5' };
  admin.run(['share', await admin.save('Deploys go out on Tuesdays'), '--yes'], { env });
  await admin.call('runJobs');
  admin.run(['jobs', 'work'], { env });
  await second.sync();
  expect(await second.texts()).toEqual(['Deploys go out on Tuesdays']);
});

test('an unreachable remote is an error that shows in status, and a team can move to another', async () => {
  const backend = gitBackend();
  const [admin, second] = await team(backend, 'Admin', 'Second');
  await admin.share('sent before');
  await admin.sync();
  await admin.share('sent after');
  renameSync(backend.address, `${backend.address}.gone`);
  await expect(admin.sync()).rejects.toMatchObject({ code: 'unavailable' });
  expect(admin.run(['status']).stdout).toContain(`The remote ${backend.address} failed`);

  const place = { fingerprint: (await admin.call('teamList')).fingerprint, remote: gitBackend().address };
  for (const member of [admin, second]) await member.call('teamJoin', place);
  expect(await second.texts()).toEqual(['sent after', 'sent before']);
});

test('founding a second team on a remote says that there is one', async () => {
  const backend = gitBackend();
  await team(backend, 'Admin');
  const { stderr } = (await person('Second')).run(['team', 'init', '--remote', backend.address]);
  expect(stderr).toContain('has another team');
});

test('a foreign commit on the ref is quarantined', async () => {
  const backend = gitBackend();
  const [admin] = await team(backend, 'Admin');
  const ref = `refs/tacit/${(await admin.call('teamList')).fingerprint}`;
  const foreign = admin.git('commit-tree', '-p', ref, '-m', 'Foreign', `${admin.commit('Start', { a: 'a' })}^{tree}`);
  admin.git('push', '--quiet', backend.address, `${foreign}:${ref}`);
  await admin.share('still goes out');
  expect(await admin.sync()).toMatchObject({ sent: 1, quarantined: [{}] });
});

test('user memory syncs where git uses only the bare repositories that are named', async () => {
  const self = await person('Test Author');
  self.git('config', '--global', 'safe.bareRepository', 'explicit');
  self.tacit('team', 'init', '--user', '--remote', gitBackend().address);
  self.tacit('remember', 'Prefers tabs', '--scope', 'user');
  expect(self.tacit('sync').sent).toBe(1);
});
