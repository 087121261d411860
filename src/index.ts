import { TacitError } from './core/errors.js';
import type { Author } from './core/memory/memory.js';
import { call, type InputOf, OPERATION_NAMES, type OperationName, type OutputOf } from './operations/registry.js';
import { type Progress, Workspace } from './operations/workspace/workspace.js';

export { TacitError };
export type { ErrorCode } from './core/errors.js';
export type { Author, Kind, Scope, Status } from './core/memory/memory.js';
export type { MemoryRecord } from './core/memory/record.js';
export type { Result } from './operations/results.js';
export type { InputOf, OperationName, OutputOf, Progress };

export interface OpenOptions {
  /** A folder in the project. By default the working folder; `null` for user memory alone. */
  cwd?: string | null;
  /** Keeps all data, settings and key files under this folder. By default `TACIT_HOME`, or the OS's folders. */
  home?: string;
  /** Where `TACIT_KEY` and the other variables are read. By default the process's environment. */
  env?: Record<string, string | undefined>;
  /** Who is writing: `user` by default, `agent` when the text comes from a model. */
  author?: Author;
  /** The conversation that session memory belongs to. */
  session?: string;
  onProgress?: (progress: Progress) => void;
}

type Method<Name extends OperationName> =
  Record<string, never> extends InputOf<Name>
    ? (input?: InputOf<Name>) => Promise<OutputOf<Name>>
    : (input: InputOf<Name>) => Promise<OutputOf<Name>>;

/** One method for each operation. A failure rejects with a `TacitError`. */
export type Memory = { [Name in OperationName]: Method<Name> } & {
  /** Waits for calls that are under way, then releases the stores. */
  close(): Promise<void>;
};

/**
 * Opens the memory of a project, together with the user's own.
 *
 * @example
 * const memory = await openMemory();
 * await memory.remember({ text: 'Prices are stored in cents.', kind: 'decision' });
 * const { results } = await memory.recall({ query: 'how do we store prices?' });
 * await memory.close();
 */
export async function openMemory(options: OpenOptions = {}): Promise<Memory> {
  const { cwd = process.cwd(), home, env = { ...process.env }, author = 'user', session, onProgress } = options;
  const workspace = await Workspace.open({ cwd, home, env }, { surface: 'library', author, session, onProgress });
  const running = new Set<Promise<unknown>>();
  let closed = false;

  async function run(name: OperationName, input: unknown = {}): Promise<unknown> {
    if (closed)
      throw new TacitError('invalid_input', 'This memory has been closed.', { hint: 'Call openMemory again.' });
    const output = call(workspace, name, input as never);
    running.add(output);
    return output.finally(() => running.delete(output));
  }

  const methods = Object.fromEntries(OPERATION_NAMES.map((name) => [name, (input: unknown) => run(name, input)]));
  return {
    ...(methods as Omit<Memory, 'close'>),
    async close() {
      closed = true;
      await Promise.allSettled(running);
      await workspace.close();
    },
  };
}

/** One handler for each command of Anthropic's memory tool, to pass to its SDK's `betaMemoryTool`. */
export function memoryToolHandlers(
  memory: Pick<Memory, 'files'>,
): Record<InputOf<'files'>['command'], (command: InputOf<'files'>) => Promise<string>> {
  const handle = async (command: InputOf<'files'>): Promise<string> => (await memory.files(command)).text;
  return { view: handle, create: handle, str_replace: handle, insert: handle, delete: handle, rename: handle };
}
