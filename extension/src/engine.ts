import { type ChildProcess, fork } from 'node:child_process';
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { TacitError } from '../../src/core/errors.js';
import type { Progress } from '../../src/operations/workspace/workspace.js';
import { Channel, type Message } from '../../src/surfaces/editor/channel.js';
import type * as Protocol from '../../src/surfaces/editor/protocol.js';

export type Folder = Protocol.Folder;

export interface CallOptions extends Pick<Protocol.Request, 'author' | 'session'> {
  onProgress?: (progress: Progress) => void;
}

interface Running {
  child: ChildProcess;
  channel: Channel<Protocol.EngineFunctions>;
}

/** The editor applies its proxy settings only inside the extension host. A workspace's values do not count. */
function tellProxy(channel: Running['channel']): void {
  const setting = <Value>(name: string): Value | undefined =>
    vscode.workspace.getConfiguration('http').inspect<Value>(name)?.globalValue;
  const [proxy] = /^https?:\S+/.exec(setting<string>('proxy') ?? '') ?? [];
  // A process that has died is told again when it restarts.
  channel
    .ask('useProxy', { https_proxy: proxy, no_proxy: setting<string[]>('noProxy')?.join() })
    .catch(() => undefined);
}

/** Runs operations in a child process on the editor's own runtime. One that has died is started again on the next call. */
export class Engine {
  readonly #listeners = new Map<number, CallOptions['onProgress']>();
  readonly #settings = vscode.workspace.onDidChangeConfiguration(
    (event) => event.affectsConfiguration('http') && this.#running && tellProxy(this.#running.channel),
  );
  #running: Running | undefined;
  #lastTicket = 0;
  #disposed = false;

  constructor(
    private readonly script: string,
    private readonly complete: Protocol.EditorFunctions['complete'],
  ) {}

  async call<Name extends Protocol.RequestName>(
    folder: Folder,
    name: Name,
    input: Protocol.RequestInput<Name>,
    { onProgress, ...caller }: CallOptions = {},
  ): Promise<Protocol.RequestOutput<Name>> {
    const ticket = onProgress && ++this.#lastTicket;
    if (ticket) this.#listeners.set(ticket, onProgress);
    try {
      return (await this.#channel().ask('run', { folder, name, input, ticket, ...caller })) as never;
    } finally {
      if (ticket) this.#listeners.delete(ticket);
    }
  }

  keepOnly(folders: Folder[]): Promise<void> {
    return this.#channel().ask('keepOnly', folders);
  }

  /** The child finishes the calls under way, closes the stores and exits. */
  dispose(): void {
    this.#disposed = true;
    this.#settings.dispose();
    if (this.#running?.child.connected) this.#running.child.disconnect();
  }

  #channel(): Running['channel'] {
    if (this.#disposed) throw new TacitError('unavailable', 'The window is closing.');
    return (this.#running ??= this.#start()).channel;
  }

  #start(): Running {
    const child = fork(this.script, {
      cwd: homedir(),
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const editor: Protocol.EditorFunctions = {
      complete: this.complete,
      progress: ({ ticket, ...progress }) => this.#listeners.get(ticket)?.(progress),
    };
    const channel: Running['channel'] = new Channel((message) => child.send(message), editor);
    const ended = (cause: unknown): void => {
      if (this.#running?.child === child) this.#running = undefined;
      const hint = 'What was saved is intact. Try again.';
      channel.abandon(new TacitError('unavailable', `Tacit's process ended (${String(cause)}).`, { hint }));
    };
    child.on('message', (message: Message) => channel.receive(message));
    child.on('error', ended).on('exit', (status, signal) => ended(signal ?? `status ${status}`));
    tellProxy(channel);
    return { child, channel };
  }
}
