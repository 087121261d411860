import type { Store } from '../store/store.js';
import { DAY, HOUR } from '../time.js';

export const JOB_STATES = ['pending', 'running', 'done', 'failed'] as const;
type JobState = (typeof JOB_STATES)[number];

export interface Job {
  id: number;
  kind: string;
  /** What it is about, such as a conversation's id. Never the text of a memory. */
  subject: string;
  state: JobState;
  due: number;
  attempts: number;
  /** Why it failed or is waiting. */
  note: string | null;
}

/** A process that takes jobs. */
export interface Runner {
  host: string;
  pid: number;
  isAlive(pid: number): boolean;
}

export const LEASE_MS = 60_000;
export const RETRY_DELAYS_MS = [5_000, 60_000, 600_000, HOUR];
const FINISHED_KEPT = 100;

/**
 * Asks for work. A request joins an equal one that is still waiting, but not one that has started, which may have
 * missed what is new. It brings a delayed job forward, unless that job is backing off after a failure.
 */
export function addJob(store: Store, kind: string, subject: string, due: number): void {
  const waiting = `SELECT 1 FROM jobs WHERE state = 'pending' AND kind = ? AND subject = ? AND (due <= ? OR note IS NOT NULL)`;
  if (store.value(waiting, kind, subject, due)) return;
  store.run(
    `INSERT INTO jobs (kind, subject, state, due) VALUES (?, ?, 'pending', ?)
     ON CONFLICT (kind, subject) WHERE state = 'pending' DO UPDATE SET due = min(due, excluded.due)`,
    ...[kind, subject, due],
  );
}

type Leased = Job & { host: string; pid: number };

function abandonedJobs(store: Store, runner: Runner, now: number): Leased[] {
  return store
    .all<Leased>(`SELECT * FROM jobs WHERE state = 'running'`)
    .filter(({ due, host, pid }) => due <= now || (host === runner.host && !runner.isAlive(pid)));
}

function nextJob(store: Store, kinds: readonly string[], now: number): Job | undefined {
  return store.get<Job>(
    `SELECT * FROM jobs j WHERE state = 'pending' AND due <= ? AND kind IN (SELECT value FROM json_each(?))
     AND NOT EXISTS (SELECT 1 FROM jobs WHERE state = 'running' AND kind = j.kind AND subject = j.subject)
     ORDER BY due, id LIMIT 1`,
    ...[now, JSON.stringify(kinds)],
  );
}

/** Whether `claimJob` has anything to do. It takes no lock. */
export const hasWork = (store: Store, kinds: readonly string[], runner: Runner, now: number): boolean =>
  Boolean(nextJob(store, kinds, now)) || abandonedJobs(store, runner, now).length > 0;

/** Takes the job that has waited longest, first putting back those whose process died or stalled. */
export function claimJob(store: Store, kinds: readonly string[], runner: Runner, now: number): Job | undefined {
  if (!hasWork(store, kinds, runner, now)) return undefined;
  return store.write(() => {
    for (const job of abandonedJobs(store, runner, now))
      failJob(store, job, 'Its process ended before it was done.', now, 0);
    const job = nextJob(store, kinds, now);
    if (!job) return undefined;
    const lease = `UPDATE jobs SET state = 'running', due = ?, host = ?, pid = ?, attempts = attempts + 1 WHERE id = ?`;
    store.run(lease, now + LEASE_MS, runner.host, runner.pid, job.id);
    return { ...job, state: 'running', attempts: job.attempts + 1 };
  });
}

/** The attempt number fences off a process that has lost its lease to another. */
const STILL_HELD = `id = @id AND state = 'running' AND attempts = @attempts`;

export function renewLease(store: Store, { id, attempts }: Job, now: number): void {
  store.run(`UPDATE jobs SET due = @due WHERE ${STILL_HELD}`, { id, attempts, due: now + LEASE_MS });
}

/** `OR REPLACE`: a job that goes back to wait stands in for an equal one that was asked for meanwhile. */
function release(store: Store, { id, attempts }: Job, to: Pick<Job, 'state' | 'due' | 'note'>, refund = 0): boolean {
  const update = `UPDATE OR REPLACE jobs SET state = @state, due = @due, note = @note, attempts = attempts - @refund`;
  return store.run(`${update} WHERE ${STILL_HELD}`, { id, attempts, refund, ...to }).changes > 0;
}

function conclude(store: Store, job: Job, state: JobState, note: string | null, now: number): void {
  store.write(() => {
    if (!release(store, job, { state, due: now, note })) return;
    // The latest outcome of a piece of work is the one that counts.
    store.run(
      `DELETE FROM jobs WHERE state = 'failed' AND kind = ? AND subject = ? AND id <> ?`,
      job.kind,
      job.subject,
      job.id,
    );
    const oldest = 'SELECT id FROM jobs WHERE state = ? ORDER BY due DESC, id DESC LIMIT -1 OFFSET ?';
    store.run(`DELETE FROM jobs WHERE id IN (${oldest})`, state, FINISHED_KEPT);
  });
}

export const finishJob = (store: Store, job: Job, now: number): void => conclude(store, job, 'done', null, now);

/** The usual wait after a job's latest attempt, or a longer one that a service has asked for, within reason. */
export const retryDelay = ({ attempts }: Job, askedMs = 0): number =>
  Math.max(RETRY_DELAYS_MS[attempts - 1] ?? 0, Math.ceil(Math.min(askedMs, DAY)));

/** Schedules another attempt, or gives up after the last. */
export function failJob(store: Store, job: Job, reason: string, now: number, delay = retryDelay(job)): void {
  if (job.attempts > RETRY_DELAYS_MS.length) conclude(store, job, 'failed', reason, now);
  else release(store, job, { state: 'pending', due: now + delay, note: reason });
}

/** Puts a job back without counting the attempt. */
export function postponeJob(store: Store, job: Job, until: number, reason?: string): void {
  release(store, job, { state: 'pending', due: until, note: reason ?? null }, 1);
}

/** Makes every failed or waiting job due now, with all its attempts again. */
export function retryJobs(store: Store, now: number): void {
  store.run(
    `UPDATE OR REPLACE jobs SET state = 'pending', due = ?, attempts = 0, note = NULL WHERE state IN ('failed', 'pending')`,
    now,
  );
}

export const listJobs = (store: Store): Job[] =>
  store.all<Job>('SELECT id, kind, subject, state, due, attempts, note FROM jobs ORDER BY id DESC');
