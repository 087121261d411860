// Calls in both directions between the editor and the process that does its work.
import { TacitError } from '../../core/errors.js';
import { type Failure, failureOf } from '../http/messages.js';

type Functions<Table> = { [Name in keyof Table]: (input: never) => unknown };

export type Message = { id: number } & ({ name: string; input: unknown } | { output: unknown } | { error: Failure });

export class Channel<Remote extends Functions<Remote>> {
  readonly #waiting = new Map<number, { resolve(output: unknown): void; reject(error: Error): void }>();
  #lastId = 0;

  constructor(
    private readonly send: (message: Message) => void,
    private readonly local: object,
  ) {}

  ask<Name extends keyof Remote & string>(
    name: Name,
    input: Parameters<Remote[Name]>[0],
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#waiting.set(id, { resolve, reject });
      this.send({ id, name, input });
    });
  }

  receive(message: Message): void {
    if ('name' in message) return void this.#answer(message.id, message.name, message.input);
    const waiting = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    if ('error' in message) waiting?.reject(new TacitError(message.error.code, message.error.message, message.error));
    else waiting?.resolve(message.output);
  }

  /** Fails the calls that can no longer be answered. */
  abandon(error: Error): void {
    for (const waiting of this.#waiting.values()) waiting.reject(error);
    this.#waiting.clear();
  }

  async #answer(id: number, name: string, input: unknown): Promise<void> {
    try {
      this.send({ id, output: await (this.local as Record<string, (input: unknown) => unknown>)[name]!(input) });
    } catch (failure) {
      this.send({ id, error: failureOf(failure) });
    }
  }
}
