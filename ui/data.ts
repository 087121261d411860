import { useEffect, useRef, useState } from 'preact/hooks';
import { codeOf, messageOf } from '../src/core/errors.js';
import type { InputOf, OperationName, OutputOf } from '../src/operations/registry.js';
import { call } from './host.js';
import { sharedValue } from './shared-value.js';

const changes = sharedValue(0);

/** Makes everything on screen load again. */
export const announceChange = (): void => changes.set(changes.get() + 1);

export interface Query<Output> {
  /** The latest answer. It stays while the next is on its way, so that lists do not flicker. */
  data?: Output;
  error?: string;
  loading: boolean;
}

/** One call runs at a time and overtaken ones are dropped, so fast typing never builds a queue. No input, no call. */
export function useQuery<Name extends OperationName>(
  name: Name,
  input: InputOf<Name> | undefined,
): Query<OutputOf<Name>> {
  const question = JSON.stringify(input);
  const key = `${changes.use()} ${question}`;
  const [state, setState] = useState<{ key?: string; question?: string; data?: OutputOf<Name>; error?: string }>({});
  const previous = useRef(Promise.resolve());
  useEffect(() => {
    let wanted = true;
    previous.current = previous.current.then(async () => {
      if (!wanted) return;
      try {
        setState({ key, question, data: input && (await call(name, input)) });
      } catch (error) {
        if (!wanted) return;
        // A reload that fails must not take the answer away, and with it a form that is being filled in.
        setState((last) => {
          const stillHolds = last.question === question && codeOf(error) !== 'not_found';
          return { ...(stillHolds && last), key, error: messageOf(error) };
        });
      }
    });
    return () => void (wanted = false);
  }, [key]);
  return { data: state.data, error: state.error, loading: state.key !== key };
}

export const notice = sharedValue<{ text: string; failed?: boolean } | undefined>(undefined);

/** Makes a change and says how it went. */
export function act(done: string, change: () => Promise<unknown>): void {
  void change()
    .then(
      () => notice.set({ text: done }),
      (error: unknown) => notice.set({ text: messageOf(error), failed: true }),
    )
    .finally(announceChange);
}
