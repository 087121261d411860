import * as vscode from 'vscode';
import type { Engine } from './engine.js';
import { allFolders } from './folders.js';
import { type Kept, keptOnThisMachine } from './machine-state.js';
import type { Monitor } from './monitor.js';

/** The first version that reads the user's hooks. */
const HOOKS_SINCE = 112;

const minorVersion = (): number => Number(vscode.version.split('.')[1]);

/** An organisation's policy shows as this setting too. */
export const hooksAreAvailable = (): boolean =>
  minorVersion() >= HOOKS_SINCE && vscode.workspace.getConfiguration('chat').get('useHooks') !== false;

/** Whether the user has let Tacit into their chats, here or with `tacit setup`. Until then, models get nothing. */
export class Connection {
  /** With hooks, their file is the record of the agreement, so that `tacit setup --remove` ends it too. */
  readonly agreedWithoutHooks: Kept<boolean>;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  #agreed: boolean | undefined;
  #offerTools: boolean | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly engine: Engine,
    private readonly monitor: Monitor,
  ) {
    // What fails here fails the monitor's own look too, which the status bar shows.
    monitor.onDidLook(() => this.refresh().catch(() => undefined));
    this.agreedWithoutHooks = keptOnThisMachine(context.globalState, 'agreedWithoutHooks');
  }

  /** Undefined until it is first known. */
  get agreed(): boolean | undefined {
    return this.#agreed;
  }

  /** What the hooks run: the bundled command, on the editor's own runtime. */
  get install(): { runtime: string; script: string } {
    return { runtime: process.execPath, script: this.context.asAbsolutePath('dist/cli.cjs') };
  }

  async refresh(): Promise<void> {
    const agreed = (await this.engine.call(null, 'hasCopilotHooks', {})) || this.agreedWithoutHooks.get() === true;
    // Only a server that the editor itself runs reaches every kind of session. Local ones do not read Copilot CLI's.
    const servedByMcp = vscode.lm.tools.some(({ name }) => name === 'mcp_tacit_recall');
    const enabled = allFolders().some((folder) => this.monitor.stateOf(folder).pulse?.settings.enabled);
    const offerTools = agreed && enabled && !servedByMcp && vscode.workspace.isTrusted;
    if (agreed === this.#agreed && offerTools === this.#offerTools) return;
    [this.#agreed, this.#offerTools] = [agreed, offerTools];
    await vscode.commands.executeCommand('setContext', 'tacit.agreed', agreed);
    await vscode.commands.executeCommand('setContext', 'tacit.offerTools', offerTools);
    this.#changed.fire();
  }
}
