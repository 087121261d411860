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

/** Acts after so many milliseconds, unless the returned function is called first. */
export function after(milliseconds: number, act: () => void): () => void {
  // On a busy machine what is awaited may be there already, unread: the event loop gets one more turn.
  let lastTurn: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => (lastTurn = setImmediate(act)), milliseconds);
  return () => {
    clearTimeout(timer);
    clearImmediate(lastTurn);
  };
}

/** Rejects if the work is still waiting after so many milliseconds. */
export function within<T>(milliseconds: number, fault: () => HookFault, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    work.finally(after(milliseconds, () => reject(fault()))).then(resolve, reject);
  });
}
