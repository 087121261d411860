import { errorFields } from '../../adapters/log.js';
import type { Workspace } from '../workspace/workspace.js';
import type { DrainOptions } from './drain.js';

/** Lets a burst of saves finish, and a short script end, before any model is loaded. */
const SOON_MS = 500;
const POLL_MS = 15_000;

type Extras = Omit<DrainOptions, 'signal'>;

class Background {
  readonly extras: Extras = {};
  readonly #closing = new AbortController();
  readonly #poll = setInterval(() => this.wake(), POLL_MS).unref();
  #soon: NodeJS.Timeout | undefined;
  #round: Promise<void> = Promise.resolve();

  constructor(readonly workspace: Workspace) {}

  wake(): void {
    this.#soon ??= setTimeout(() => {
      this.#round = this.#round.then(() => this.#drain());
    }, SOON_MS).unref();
  }

  async #drain(): Promise<void> {
    this.#soon = undefined;
    try {
      const { drainJobs } = await import('./drain.js');
      await drainJobs(this.workspace.as({ onProgress: undefined }), { ...this.extras, signal: this.#closing.signal });
    } catch (error) {
      this.workspace.log('debug', 'jobs', errorFields(error));
    }
  }

  close(): Promise<void> {
    clearInterval(this.#poll);
    clearTimeout(this.#soon);
    this.#closing.abort();
    return this.#round;
  }
}

/** Has a long-lived process do jobs, its own and those of others, until the workspace closes. Its timers keep no process alive. */
export function keepDraining(workspace: Workspace, extras: Extras = {}): void {
  const background = workspace.keep(
    Background,
    () => new Background(workspace),
    (kept) => kept.close(),
  );
  Object.assign(background.extras, extras);
  background.wake();
}
