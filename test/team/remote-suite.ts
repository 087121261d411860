// What must hold on every kind of remote.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { newId } from '../../src/core/memory/ids.js';
import { openRecord } from '../../src/core/sharing/records.js';
import { CLI } from '../support/sandbox.js';
import { checkConvergence } from './convergence.js';
import { admit, memoryFields, person, reasons, syncAll, team } from './team.js';

export function remoteSuite(makeBackend, { seeds }) {
  test.each(seeds)('clones converge under random interleavings, seed %i', async (seed) => {
    await checkConvergence(await makeBackend(), seed, 45);
  });

  test('corrections, votes and erasures reach members and a later clone, and a conflict shows in review', async () => {
    const backend = await makeBackend();
    const [admin, second] = await team(backend, 'Admin', 'Second');
    const port = await admin.share('The port is 3000');
    const [gone, cache] = [await admin.share('A passing remark'), await admin.share('The cache lasts an hour')];
    await syncAll(admin, second);
    const ours = await admin.call('correct', { id: port, text: 'The port is 8080' });
    const theirs = await second.call('correct', { id: port, text: 'The port is 9090' });
    await second.call('feedback', { id: cache, verdict: 'outdated' });
    await admin.call('forget', { id: gone });
    await syncAll(admin, second);

    for (const member of [admin, second, await admit(admin, await person('Later'), backend.address)]) {
      expect(await member.texts()).not.toContain('A passing remark');
      expect((await member.show(port)).status).toBe('superseded');
      const { results } = await member.call('review');
      const withConcern = (concern) => results.filter(({ concerns }) => concerns.includes(concern)).map(({ id }) => id);
      expect(withConcern('conflict').sort()).toEqual([ours.id, theirs.id].sort());
      expect(withConcern('outdated')).toEqual([cache]);
    }
  });

  test('the remote holds no plain text, and nothing private even when unsealed', async () => {
    const backend = await makeBackend();
    const [admin] = await team(backend, 'Founder');
    const first = await admin.share('visible first');
    admin.commit('Start');
    admin.git('checkout', '--quiet', '-b', 'hidden-branch');
    await admin.call('feedback', { id: first, verdict: 'confirm' });
    const between = (await admin.asAgent('remember', { text: 'hidden between', replaces: first })).id;
    const beside = await admin.save('hidden beside', { ref: 'hidden-ref' });
    await admin.call('feedback', { id: beside, verdict: 'confirm' });
    await admin.save('hidden preference', { scope: 'user' });
    const origin = { session: 'hidden-session', task: 'hidden-task', speaker: 'hidden-speaker', ref: 'hidden-source' };
    const last = {
      text: 'visible last',
      replaces: [between, 'hidden-ref'],
      details: { turn: 'hidden-turn' },
      ...origin,
    };
    await admin.call('import', { records: [last] });
    await admin.call('share', { id: 'hidden-source' });
    await admin.call('pin', { id: first });
    await admin.sync();

    expect(await backend.dump()).toContain('record1 ');
    expect(await backend.dump()).not.toMatch(/visible|hidden|Founder/);
    const view = await admin.view();
    const records = await Promise.all((await admin.lines()).slice(1).map((line) => openRecord(view, line, '')));
    const said = records.map(({ type, subject, fields }) => ({ type, subject, ...fields }));
    expect(said).toMatchObject([
      { text: 'visible first' },
      { text: 'visible last', replaces: [first] },
      { type: 'confirm' },
    ]);
    expect(JSON.stringify(said)).not.toMatch(new RegExp(`hidden|${between}|${beside}`));
  });

  test('a removed member keeps their past records, reads nothing new, and cannot backdate one', async () => {
    const backend = await makeBackend();
    const [admin, second, leaver] = await team(backend, 'Admin', 'Second', 'Leaver');
    await leaver.share('written before');
    await leaver.sync();
    const oldView = await leaver.view();
    await second.share('queued before, sent after');
    await admin.call('teamRemove', { member: 'leaver' });
    await second.sync();

    const sentAfter = (await admin.lines()).at(-1);
    const { roster } = await admin.view();
    for (const key of oldView.keys)
      await expect(openRecord({ ...oldView, roster, keys: [key, key] }, sentAfter, '')).rejects.toThrow('not sealed');
    await leaver.plant(await leaver.forge('memory', newId(), memoryFields('backdated')));
    expect(reasons(await admin.sync())).toEqual(['Its author had been removed.']);
    const later = await admit(admin, await person('Later'), backend.address);
    expect(await later.texts()).toEqual(['queued before, sent after', 'written before']);

    await admit(admin, leaver, backend.address);
    await leaver.share('back again');
    await syncAll(leaver, later);
    expect(await later.texts()).toEqual(['back again', 'queued before, sent after', 'written before']);
  });

  test('an append fails once the members have changed, and an exclusive one once anything has', async () => {
    const [admin] = await team(await makeBackend(), 'Admin');
    const cursorNow = () => admin.onRemote(async (remote) => (await remote.read(undefined)).cursor);
    const append = (precondition) => admin.onRemote((remote) => remote.append(['late'], precondition));
    const start = await cursorNow();
    await admin.plant('another line');
    expect(await append({ after: start, exclusive: true })).toBe(false);
    const middle = await cursorNow();
    await admin.call('teamAdd', await (await person('Second')).call('teamId'));
    expect(await append({ after: middle })).toBe(false);
    expect(await admin.lines()).not.toContain('late');
  });

  test('changes by two admins at once both land', async () => {
    const backend = await makeBackend();
    const [first, leaver] = await team(backend, 'First', 'Leaver');
    const second = await admit(first, await person('Second'), backend.address, { admin: true });
    const newcomer = await person('Newcomer');
    const id = await newcomer.call('teamId');
    const [, added] = await Promise.all([
      first.call('teamRemove', { member: leaver.name }),
      second.call('teamAdd', id),
    ]);
    await first.share('after both');
    await first.sync();
    await newcomer.call('teamJoin', { fingerprint: added.invitation, remote: backend.address });
    expect(await newcomer.texts()).toEqual(['after both']);
    expect((await newcomer.call('teamList')).members.map(({ name }) => name)).toEqual(['First', 'Second', 'Newcomer']);
  });

  test('a bad record is quarantined and reported once, and the rest go through', async () => {
    const [admin, second] = await team(await makeBackend(), 'Admin', 'Second');
    const forge = (text) => admin.forge('memory', newId(), memoryFields(text));
    await admin.plant(
      await forge('before'),
      'junk',
      (await forge('cut')).slice(0, -8),
      'link1 {',
      await forge('after'),
    );
    const report = await second.sync();
    expect(report.quarantined).toHaveLength(3);
    expect(await second.texts()).toEqual(['after', 'before']);
    expect(await second.sync({ full: true })).toMatchObject({ sent: 0, received: 0, quarantined: [] });
    expect((await second.call('teamList')).quarantined).toHaveLength(3);
  });

  test('a rolled-back remote is noticed, and regains its removal, records and retractions', async () => {
    const backend = await makeBackend();
    const [admin, second, leaver] = await team(backend, 'Admin', 'Second', 'Leaver');
    const retracted = await second.share('retracted later');
    await second.sync();
    const rollBack = await backend.snapshot();
    await second.share('lost for a while');
    await second.call('forget', { id: retracted });
    await admin.call('teamRemove', { member: 'Leaver' });
    await syncAll(second, admin);

    await rollBack();
    await leaver.share('slipped in');
    await leaver.sync();
    expect(await second.sync()).toMatchObject({ rolledBack: true, sent: 2 });
    await expect(leaver.sync()).rejects.toThrow('removed');
    const later = await admit(admin, await person('Later'), backend.address);
    for (const member of [admin, second, later]) expect(await member.texts()).toEqual(['lost for a while']);
  });

  test('syncs that are killed lose and double nothing', async () => {
    const [admin, second] = await team(await makeBackend(), 'Admin', 'Second');
    const records = Array.from({ length: 1001 }, (_, index) => ({ id: newId(), text: `note ${index}` }));
    await admin.call('import', { records });
    await admin.call('share', { id: records.map(({ id }) => id) });
    for (const member of [admin, second]) {
      for (const delay of [150, 300, 450]) {
        const { child, done } = member.start([CLI, 'sync']);
        await Promise.race([sleep(delay), done]);
        child.kill('SIGKILL');
        await done;
      }
      await member.sync();
    }
    expect(await second.texts()).toEqual(records.map(({ text }) => text).sort());
  });

  test('user memory follows one person to a rebuilt machine, with pins, files and erasures', async () => {
    const { address: remote } = await makeBackend();
    const laptop = await person('Laptop');
    const pinned = await laptop.save('Answer briefly', { scope: 'user', kind: 'preference' });
    await laptop.call('pin', { id: pinned });
    await laptop.call('files', { command: 'create', path: '/memories/style.md', file_text: 'Short names' });
    await laptop.save('A project note');
    const { fingerprint } = await laptop.call('teamInit', { user: true, remote });
    const { secret } = await laptop.call('teamSecret', { user: true });

    const container = await person('Container', { TACIT_IDENTITY: secret });
    await expect(container.call('teamJoin', { fingerprint, remote })).rejects.toThrow('add --user');
    await container.call('teamJoin', { fingerprint, remote, user: true });
    expect(await container.texts()).toEqual(['Answer briefly', 'Short names']);
    expect(await container.show(pinned)).toMatchObject({ scope: 'user', author: 'user', labels: ['pinned'] });

    await container.call('forget', { id: pinned });
    await container.save('Prefer pnpm', { scope: 'user' });
    await syncAll(container, laptop);
    expect(await laptop.texts()).toEqual(['A project note', 'Prefer pnpm', 'Short names']);
  });
}
