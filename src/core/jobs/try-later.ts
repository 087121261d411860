import { TacitError } from '../errors.js';

/** A service's failure. If it has said how long to wait, a job is not tried again before that. */
export class TryLater extends TacitError {
  readonly waitMs: number | undefined;

  constructor(message: string, { hint, waitMs }: { hint: string; waitMs: number | undefined }) {
    super('unavailable', message, { hint });
    this.waitMs = waitMs;
  }
}
