import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeAddress, normalizeAddress, unreachable } from '../../src/adapters/remotes/address.js';
import { TacitError } from '../../src/core/errors.js';
import { newId } from '../../src/core/memory/ids.js';
import { encryptTo, formatPublicId, newIdentity, parsePublicId, publicIdOf } from '../../src/core/sharing/identity.js';
import { verifyLink } from '../../src/core/sharing/links.js';
import { openRecord } from '../../src/core/sharing/records.js';
import { gitBackend, memoryFields, team } from './team.js';

const SEEDED = { seed: 1, numRuns: 200 };
const edit = fc.tuple(fc.nat(), fc.string({ unit: 'binary', maxLength: 2 }));
const edited = (line, [at, text]) => line.slice(0, at % line.length) + text + line.slice((at % line.length) + 1);

test('a public id survives any name, and being wrapped by a chat program', async () => {
  const id = await publicIdOf(await newIdentity(), 'Test Author');
  const identity = await newIdentity();
  await fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 60 }), async (name) => {
      const named = await publicIdOf(identity, name);
      expect(parsePublicId(` ${formatPublicId(named).replace(/.{50}/gu, '$&\r\n')}\n`)).toEqual(named);
    }),
    { ...SEEDED, numRuns: 50 },
  );
  expect(() => parsePublicId(formatPublicId(id).slice(0, -1))).toThrow('not a public id');
  expect(() => parsePublicId(identity)).toThrow('not a public id');
  const mistyped = id.recipient.replace(/.$/, (last) => (last === 'q' ? 'p' : 'q'));
  await expect(encryptTo([mistyped], 'keys')).rejects.toThrow('mistyped');
});

test('an edited link is refused, and an edited record is refused or says the same', async () => {
  const [admin] = await team(gitBackend(), 'Admin');
  const [view, [link], fields] = [await admin.view(), await admin.lines(), memoryFields('Use tabs.')];
  const record = await admin.forge('memory', newId(), fields);
  await fc.assert(
    fc.property(edit, async (change) => {
      if (edited(link, change) !== link) expect(() => verifyLink(edited(link, change))).toThrow(TacitError);
      let opened;
      try {
        opened = await openRecord(view, edited(record, change), '');
      } catch (error) {
        return void expect(error).toBeInstanceOf(TacitError);
      }
      expect(opened.fields).toEqual(fields);
    }),
    SEEDED,
  );
});

test("no message shows an address's password", async () => {
  await fc.assert(
    fc.property(fc.constantFrom('postgres', 'https'), fc.string(), (scheme, symbols) => {
      const address = `${scheme}://dev:hush${symbols}hush@db.example.com/team?password=hush`;
      expect(describeAddress(address)).toBe(`${scheme}://db.example.com/team`);
      expect(unreachable(address, `cannot reach ${address}`).message).not.toContain('hush');
    }),
    SEEDED,
  );
});

test.each([
  '',
  '--upload-pack=x',
  'a\nb',
  'postgres://dev:a#b@db.example.com/team',
  'postgres://dev:1/b@db.example.com/team',
])('the address %j is refused', (address) => expect(() => normalizeAddress(address, '.')).toThrow(TacitError));

test.each([
  'postgres://dev:hush@db.example.com?sslmode=require',
  'postgresql://dev@one.example.com:5432,two.example.com:5433/team?target_session_attrs=primary',
  'postgres://dev@/team?host=/var/run/postgresql',
  'postgres://[::1]:5432/team?user=dev@example.com&password=a@hush',
])('%s is taken, as libpq takes it', (address) => {
  expect(normalizeAddress(address, '.')).toBe(address);
  expect(describeAddress(address)).not.toContain('hush');
});
