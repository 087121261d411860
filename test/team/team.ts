import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { rosterOf, viewOf } from '../../src/core/sharing/chain.js';
import { sealRecord } from '../../src/core/sharing/records.js';
import { call } from '../../src/operations/registry.js';
import { withRemote } from '../../src/operations/team/remotes.js';
import { requireTeam } from '../../src/operations/team/teams.js';
import { sandbox, scratchFolder } from '../support/sandbox.js';
import { openWorkspace } from '../support/workspace.js';

/** A bare repository as the remote. A backend can also show all its bytes, and be put back to an earlier state. */
export function gitBackend() {
  const address = join(scratchFolder(), 'remote.git');
  execFileSync('git', ['init', '--quiet', '--bare', address]);
  const git = (...args) => execFileSync('git', args, { cwd: address, encoding: 'latin1' });
  return {
    address,
    git,
    dump: async () => git('cat-file', '--batch-all-objects', '--batch'),
    async snapshot() {
      const [tip, ref] = git('for-each-ref', '--format=%(objectname) %(refname)', 'refs/tacit').trim().split(' ');
      return async () => void git('update-ref', ref, tip);
    },
  };
}

/** Somebody with a home folder and a clone of their own. */
export async function person(name, variables = {}) {
  const box = sandbox({ TACIT_EMBEDDER: 'none', TACIT_SYNC_MINUTES: '0', ...variables });
  box.git('config', 'user.name', name);
  const workspace = await openWorkspace(box);
  const self = {
    ...box,
    name,
    workspace,
    call: (operation, input = {}) => call(workspace, operation, input),
    asAgent: (operation, input = {}) => call(workspace.as({ author: 'agent' }), operation, input),
    sync: (input) => self.call('sync', input),
    save: async (text, more = {}) => (await self.call('remember', { text, ...more })).id,
    async share(text, more) {
      const id = await self.save(text, more);
      await self.call('share', { id });
      return id;
    },
    show: (id) => self.call('show', { id }),
    texts: async () => (await workspace.stores()).flatMap((store) => store.column('SELECT text FROM memories')).sort(),

    /** What a member who bypasses Tacit's own checks could use. */
    async view() {
      const { store, membership } = await requireTeam(workspace);
      return viewOf(store, membership, rosterOf(store));
    },
    forge: async (type, subject, fields = {}) => sealRecord(await self.view(), { type, subject, fields }),
    onRemote: async (work) => withRemote(workspace, (await requireTeam(workspace)).membership, work),
    lines: () => self.onRemote(async (remote) => (await remote.read(undefined)).lines),
    plant: (...lines) =>
      self.onRemote(async (remote) => remote.append(lines, { after: (await remote.read(undefined)).cursor })),
  };
  return self;
}

export async function admit(admin, newcomer, remote, options = {}) {
  const added = await admin.call('teamAdd', { id: (await newcomer.call('teamId')).id, ...options });
  await newcomer.call('teamJoin', { fingerprint: added.fingerprint, remote });
  return newcomer;
}

/** The first is the admin. */
export async function team({ address }, ...names) {
  const people = await Promise.all(names.map((name) => person(name)));
  await people[0].call('teamInit', { remote: address });
  for (const newcomer of people.slice(1)) await admit(people[0], newcomer, address);
  return people;
}

export async function syncAll(...people) {
  for (const each of [...people, ...people.slice(0, -1)]) await each.sync();
}

export const memoryFields = (text, more = {}) => ({
  ...{ kind: 'context', status: 'active', text, tags: [], files: [], citations: [], replaces: [] },
  time: new Date().toISOString(),
  ...more,
});

export const reasons = ({ quarantined }) => quarantined.map(({ reason }) => reason);
