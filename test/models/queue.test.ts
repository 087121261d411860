import { expect, onTestFinished, test } from 'vitest';
import {
  addJob,
  claimJob,
  failJob,
  finishJob,
  LEASE_MS,
  listJobs,
  postponeJob,
  renewLease,
  RETRY_DELAYS_MS,
  retryJobs,
} from '../../src/core/jobs/queue.js';
import { Workspace } from '../../src/operations/workspace/workspace.js';
import { sandbox } from '../support/sandbox.js';

const runner = { host: 'here', pid: 1, isAlive: () => true };

async function queue() {
  const { cwd, env } = sandbox();
  const workspace = await Workspace.open({ cwd, env }, { surface: 'worker', author: 'auto' });
  onTestFinished(() => workspace.close());
  const store = await workspace.storeFor('repo');
  return {
    store,
    add: (due = 0, subject = '') => addJob(store, 'work', subject, due),
    claim: (now = 0, by = runner) => claimJob(store, ['work'], by, now),
    states: () => listJobs(store).map(({ state }) => state),
  };
}

test('equal waiting requests are one job, due at the earliest time asked', async () => {
  const { add, claim, states } = await queue();
  for (const due of [900, 500, 700]) add(due);
  expect(states()).toEqual(['pending']);
  expect(claim(499)).toBeUndefined();
  expect(claim(500)).toMatchObject({ attempts: 1 });
});

test('a request during a run waits for it and then runs too', async () => {
  const { store, add, claim } = await queue();
  add();
  const first = claim();
  add();
  expect(claim()).toBeUndefined();
  finishJob(store, first, 0);
  expect(claim().id).not.toBe(first.id);
});

test('a kind that this process does not know is left for another', async () => {
  const { store, claim, states } = await queue();
  addJob(store, 'newer', '', 0);
  expect(claim()).toBeUndefined();
  expect(states()).toEqual(['pending']);
});

test('failures back off whatever is asked meanwhile, end as failed, and can be retried', async () => {
  const { store, add, claim, states } = await queue();
  add();
  let now = 0;
  for (const delay of RETRY_DELAYS_MS) {
    const job = claim(now);
    add(now);
    failJob(store, job, 'No answer.', now);
    add(now);
    expect(claim(now + delay - 1)).toBeUndefined();
    now += delay;
  }
  failJob(store, claim(now), 'No answer.', now);
  expect(listJobs(store)).toMatchObject([{ state: 'failed', attempts: 5, note: 'No answer.' }]);
  retryJobs(store, now);
  finishJob(store, claim(now), now);
  expect(states()).toEqual(['done']);
});

test('a lease lasts while it is renewed, and whoever lost it can no longer finish the job', async () => {
  const { store, add, claim, states } = await queue();
  add();
  const stalled = claim();
  renewLease(store, stalled, 1000);
  expect(claim(LEASE_MS)).toBeUndefined();
  expect(claim(LEASE_MS + 1000)).toMatchObject({ id: stalled.id, attempts: 2 });
  finishJob(store, stalled, LEASE_MS + 1000);
  expect(states()).toEqual(['running']);
});

test('a dead process loses its job at once, but only its own machine can tell', async () => {
  const { add, claim } = await queue();
  add();
  claim();
  expect(claim(0, { host: 'elsewhere', pid: 2, isAlive: () => false })).toBeUndefined();
  expect(claim(0, { host: 'here', pid: 2, isAlive: () => false })).toMatchObject({ attempts: 2 });
});

test('a job that kills every process is given up', async () => {
  const { add, claim, states } = await queue();
  add();
  for (let round = 0; round < 6; round++) claim(0, { ...runner, isAlive: () => false });
  expect(states()).toEqual(['failed']);
});

test('postponing costs no attempt', async () => {
  const { store, add, claim } = await queue();
  add();
  postponeJob(store, claim(), 50);
  expect(claim(49)).toBeUndefined();
  expect(claim(50).attempts).toBe(1);
});

test('history is bounded', async () => {
  const { store, add, claim, states } = await queue();
  store.write(() => {
    for (let round = 0; round < 150; round++) {
      add();
      finishJob(store, claim(), round);
    }
  });
  expect(states()).toHaveLength(100);
});
