import * as vscode from 'vscode';
import { codeOf, explain } from '../../src/core/errors.js';
import type { OutputOf } from '../../src/operations/registry.js';
import type { Pulse } from '../../src/surfaces/editor/pulse.js';
import type { Engine, Folder } from './engine.js';
import { allFolders } from './folders.js';

const POLL_MS = 2000;
const SEARCH_MODE_MS = 30_000;

export interface FolderState {
  pulse?: Pulse;
  search?: OutputOf<'searchMode'>;
  /** Why memory cannot be opened. */
  problem?: string;
  locked?: boolean;
}

/** Follows what hooks, the command line and other windows do to each folder's memory and settings. */
export class Monitor {
  readonly #states = new Map<Folder, FolderState>();
  readonly #changed = new vscode.EventEmitter<Folder>();
  readonly #ticked = new vscode.EventEmitter<void>();
  readonly #codeChanged = new vscode.EventEmitter<void>();
  readonly #listeners = [
    vscode.workspace.onDidSaveTextDocument(() => this.suspectCode()),
    vscode.workspace.onDidDeleteFiles(() => this.suspectCode()),
    vscode.workspace.onDidRenameFiles(() => this.suspectCode()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && this.suspectCode()),
  ];
  readonly #timer = setInterval(() => this.#tick(), POLL_MS);
  readonly #probed = new Map<Folder, number>();
  #polling = false;

  readonly onDidChange = this.#changed.event;
  /** Fires when cited code may have changed, which changes a memory's standing without any write to a store. */
  readonly onDidSuspectCode = this.#codeChanged.event;
  /** Fires with each look, for what else has to be polled. */
  readonly onDidLook = this.#ticked.event;

  constructor(private readonly engine: Engine) {}

  stateOf(folder: Folder): FolderState {
    return this.#states.get(folder) ?? {};
  }

  /** Looks at every folder now, also at one that is locked. */
  async refresh(): Promise<void> {
    await this.#lookAt(allFolders());
  }

  async followFolders(): Promise<void> {
    const folders = allFolders();
    for (const folder of this.#states.keys()) if (!folders.includes(folder)) this.#states.delete(folder);
    // It waits for calls under way, which may be a download. An engine that fails shows in the look that follows.
    this.engine.keepOnly(folders).catch(() => undefined);
    await this.refresh();
    this.#changed.fire(folders[0]!);
  }

  suspectCode(): void {
    this.#codeChanged.fire();
  }

  dispose(): void {
    for (const listener of this.#listeners) listener.dispose();
    clearInterval(this.#timer);
  }

  /** A locked folder waits for the user, since each try can bring up a keychain or passphrase prompt. */
  #tick(): void {
    if (this.#polling || !vscode.window.state.focused) return;
    this.#polling = true;
    const unlocked = allFolders().filter((folder) => !this.stateOf(folder).locked);
    void this.#lookAt(unlocked).finally(() => (this.#polling = false));
  }

  async #lookAt(folders: Folder[]): Promise<void> {
    await Promise.all(folders.map((folder) => this.#look(folder)));
    this.#ticked.fire();
  }

  async #look(folder: Folder): Promise<void> {
    try {
      const pulse = await this.engine.call(folder, 'pulse', {});
      const { pulse: before, search } = this.stateOf(folder);
      this.#update(folder, { pulse, search });
      const cause = (of?: Pulse): string => JSON.stringify([of?.settings, of?.jobs]);
      const overdue = search?.mode !== 'semantic' && Date.now() > (this.#probed.get(folder) ?? 0) + SEARCH_MODE_MS;
      if (overdue || cause(pulse) !== cause(before)) void this.probe(folder);
    } catch (error) {
      this.#update(folder, { problem: explain(error), locked: codeOf(error)?.startsWith('key_') });
    }
  }

  /** Finds out anew whether the embedder works, which may take a request to it. */
  async probe(folder: Folder): Promise<void> {
    const started = Date.now();
    this.#probed.set(folder, started);
    const search = await this.engine.call(folder, 'searchMode', {}).catch(() => undefined);
    if (this.#probed.get(folder) === started) this.#update(folder, { ...this.stateOf(folder), search });
  }

  #update(folder: Folder, state: FolderState): void {
    if (JSON.stringify(state) === JSON.stringify(this.stateOf(folder))) return;
    this.#states.set(folder, state);
    this.#changed.fire(folder);
  }
}
