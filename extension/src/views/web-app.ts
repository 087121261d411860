import * as vscode from 'vscode';
import { type AppMessage, failureOf, type HostMessage } from '../../../src/surfaces/http/messages.js';
import type { Engine, Folder } from '../engine.js';
import { allFolders, nameOf } from '../folders.js';
import type { Monitor } from '../monitor.js';
import { locationOf } from '../present.js';
import { reportingErrors } from '../prompts.js';

function pageFor(webview: vscode.Webview, bundle: vscode.Uri, route: string): string {
  const file = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(bundle, name)).toString();
  const own = webview.cspSource;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${own}; style-src ${own}; img-src ${own} data:">
    <link rel="stylesheet" href="${file('app.css')}">
  </head>
  <body>
    <div id="app" data-route="${route.replace(/[&"<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"></div>
    <script type="module" src="${file('app.js')}"></script>
  </body>
</html>`;
}

/** The web app, in one panel for each folder. Its calls come as messages, so no port is opened. */
export class WebApp {
  readonly #panels = new Map<Folder, vscode.WebviewPanel>();

  constructor(
    private readonly extension: vscode.Uri,
    private readonly engine: Engine,
    private readonly monitor: Monitor,
  ) {
    monitor.onDidChange((folder) => this.#post(folder, { type: 'changed' }));
  }

  show(folder: Folder, route: string): void {
    this.#panels.get(folder)?.reveal();
    if (this.#panels.has(folder)) return this.#post(folder, { type: 'navigate', route });
    const bundle = vscode.Uri.joinPath(this.extension, 'dist', 'ui');
    const title = allFolders().length > 1 ? `Tacit: ${nameOf(folder)}` : 'Tacit';
    const panel = vscode.window.createWebviewPanel('tacit.app', title, vscode.ViewColumn.Active, {
      enableScripts: true,
      retainContextWhenHidden: true,
      localResourceRoots: [bundle],
    });
    panel.iconPath = vscode.Uri.joinPath(this.extension, 'media', 'icon.png');
    panel.webview.html = pageFor(panel.webview, bundle, route);
    panel.webview.onDidReceiveMessage((message: AppMessage) => reportingErrors(() => this.#handle(folder, message)));
    panel.onDidDispose(() => this.#panels.delete(folder));
    this.#panels.set(folder, panel);
  }

  dispose(): void {
    for (const panel of this.#panels.values()) panel.dispose();
  }

  async #handle(folder: Folder, message: AppMessage): Promise<void> {
    if (message.type === 'call') {
      const failed = (error: unknown): HostMessage => ({ type: 'result', id: message.id, error: failureOf(error) });
      return this.#post(folder, await this.engine.call(folder, 'answerWebApp', message).catch(failed));
    }
    const root = this.monitor.stateOf(folder).pulse?.project?.root;
    if (!root || message.path.split(/[\\/]/).includes('..')) return;
    const { uri, range } = locationOf(root, message);
    await vscode.window.showTextDocument(uri, { selection: range });
  }

  #post(folder: Folder, message: HostMessage): void {
    void this.#panels.get(folder)?.webview.postMessage(message);
  }
}
