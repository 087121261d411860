import * as fc from 'fast-check';
import { expect } from 'vitest';
import { Exchange } from '../../src/core/sharing/exchange.js';
import { requireTeam } from '../../src/operations/team/teams.js';
import { admit, person, syncAll, team } from './team.js';

const ACTIONS = [
  'save',
  'share',
  'share',
  'share',
  'correct',
  'correct',
  'forget',
  'sync',
  'sync',
  'race',
  'interrupt',
];

const step = fc.record({ action: fc.constantFrom(...ACTIONS), who: fc.nat(), pick: fc.nat() });

/** Cuts the connection just before or just after one of the sync's calls. */
async function interruptedSync(member, cut) {
  const cutOff = new Error('cut off');
  const through = async (work) => {
    if (cut-- === 0) throw cutOff;
    const result = await work();
    if (cut-- === 0) throw cutOff;
    return result;
  };
  const party = { ...(await requireTeam(member.workspace)), stores: await member.workspace.stores() };
  await member.onRemote(async (real) => {
    const remote = {
      read: (...args) => through(() => real.read(...args)),
      append: (...args) => through(() => real.append(...args)),
    };
    await new Exchange({ ...party, remote }).sync().catch((error) => expect(error).toBe(cutOff));
  });
}

/** Plays a seeded story, and compares every store with a model of what it should hold. */
export async function checkConvergence(backend, seed, length) {
  const everyone = await team(backend, 'Admin', 'Second', 'Third', 'Leaver');
  const [admin, , , leaver] = everyone;
  let members = everyone;
  let notes = [];
  const steps = await fc.sample(step, { seed, numRuns: length, unbiased: true });

  async function play({ action, who, pick }, text) {
    const member = members[who % members.length];
    const held = await member.texts();
    const choose = (test) => {
      const fitting = notes.filter((note) => held.includes(note.text) && test(note));
      return fitting[pick % fitting.length];
    };
    if (action === 'save') notes.push({ text, owner: member, id: await member.save(text), shared: false });
    if (action === 'share') {
      const saved = pick % 2 ? choose(({ shared }) => !shared) : undefined;
      if (saved) await member.call('share', { id: Object.assign(saved, { shared: true }).id });
      else notes.push({ text, owner: member, id: await member.share(text), shared: true });
    }
    const target = action === 'correct' && choose(({ shared }) => shared);
    if (target) {
      const { id } = await member.call('correct', { id: target.id, text });
      await member.call('share', { id });
      notes.push({ text, owner: member, id, shared: true, replaces: target.id });
    }
    const own = action === 'forget' && choose(({ owner }) => owner === member);
    if (own) {
      await member.call('forget', { id: own.id });
      notes = notes.filter((note) => note !== own);
    }
    if (action === 'sync') await member.sync();
    if (action === 'race') await Promise.all([member, ...members].map((each) => each.sync()));
    if (action === 'interrupt') await interruptedSync(member, pick % 6);
  }

  let seenByLeaver;
  for (const [index, next] of steps.entries()) {
    if (index === Math.floor(length / 3) + (seed % Math.floor(length / 3))) {
      await leaver.sync();
      await leaver.share('too late');
      members = everyone.slice(0, 3);
      await Promise.all([admin.call('teamRemove', { member: 'Leaver' }), members[1].sync(), members[2].sync()]);
      seenByLeaver = await leaver.texts();
    }
    await play(next, `note ${index}`);
  }

  await syncAll(...members);
  const newcomer = await admit(admin, await person('Newcomer'), backend.address);
  for (const member of [...members, newcomer]) {
    const expected = notes.filter(({ shared, owner }) => shared || owner === member);
    expect(await member.texts()).toEqual(expected.map(({ text }) => text).sort());
    for (const { id, replaces, owner } of expected) {
      const shown = await member.show(id);
      expect(shown.replaces).toEqual(replaces ? [replaces] : []);
      expect(shown.speaker).toBe(owner === member ? undefined : owner.name);
    }
    expect((await member.call('teamList')).quarantined).toEqual([]);
  }
  await expect(leaver.sync()).rejects.toThrow('removed');
  expect(await leaver.texts()).toEqual(seenByLeaver);
}
