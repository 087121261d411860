import type { FaultCode } from '../../adapters/agents/hook-notes.js';

/** A failure that only a hook can have. */
export class HookFault extends Error {
  constructor(
    readonly code: FaultCode,
    message: string = code,
  ) {
    super(message);
  }
}

/** Rejects if the work is still waiting after so many milliseconds. */
export function within<T>(milliseconds: number, fault: () => HookFault, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    // On a busy machine the answer may be there already, unread: the event loop gets one more turn.
    let lastTurn: NodeJS.Immediate | undefined;
    const timer = setTimeout(() => (lastTurn = setImmediate(() => reject(fault()))), milliseconds);
    const callOff = (): void => {
      clearTimeout(timer);
      clearImmediate(lastTurn);
    };
    work.finally(callOff).then(resolve, reject);
  });
}
