import * as vscode from 'vscode';
import { tellActiveFolder } from './chat/active-folder.js';
import { modelFor } from './chat/editor-model.js';
import { offerToResume, registerParticipant } from './chat/participant.js';
import { registerTools } from './chat/tools.js';
import { registerCommands } from './commands/register.js';
import { Connection } from './connection.js';
import { Engine } from './engine.js';
import { Monitor } from './monitor.js';
import { reportingErrors } from './prompts.js';
import { syncSettings } from './settings/sync.js';
import type { Tacit } from './tacit.js';
import { showCodeLenses } from './views/code-lens.js';
import { announceJobs } from './views/job-notices.js';
import { offerMemoryFiles } from './views/memory-files.js';
import { showSidebar } from './views/sidebar.js';
import { showStatusBar } from './views/status-bar.js';
import { WebApp } from './views/web-app.js';
import { welcome } from './welcome.js';

async function start(tacit: Tacit): Promise<void> {
  await tacit.monitor.followFolders();
  await tacit.connection.refresh();
  await Promise.all([welcome(tacit), offerToResume(tacit)]);
}

/** It only registers things. Whatever takes time starts afterwards, in the engine's process. */
export function activate(context: vscode.ExtensionContext): void {
  const engine = new Engine(context.asAbsolutePath('dist/editor.cjs'), async (request) =>
    (await modelFor(request.model)).complete(request),
  );
  const monitor = new Monitor(engine);
  const connection = new Connection(context, engine, monitor);
  const webApp = new WebApp(context.extensionUri, engine, monitor);
  const activity = vscode.window.createOutputChannel('Tacit Agent Activity', { log: true });
  const tacit: Tacit = { context, engine, monitor, connection, webApp, activity };
  const restart = (): Promise<void> => reportingErrors(() => start(tacit));
  context.subscriptions.push(
    monitor,
    engine,
    webApp,
    activity,
    ...registerCommands(tacit),
    ...registerTools(tacit),
    registerParticipant(tacit),
    tellActiveFolder(tacit),
    offerMemoryFiles(tacit),
    syncSettings(tacit),
    showStatusBar(tacit),
    ...showSidebar(tacit),
    showCodeLenses(tacit),
    announceJobs(tacit),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
  );
  setImmediate(() => void restart());
}
