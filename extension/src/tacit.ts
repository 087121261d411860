import type * as vscode from 'vscode';
import type { Connection } from './connection.js';
import type { Engine, Folder } from './engine.js';
import type { Monitor } from './monitor.js';
import type { WebApp } from './views/web-app.js';

/** The long-lived parts that commands and views share. */
export interface Tacit {
  context: vscode.ExtensionContext;
  engine: Engine;
  monitor: Monitor;
  connection: Connection;
  webApp: WebApp;
  activity: vscode.LogOutputChannel;
}

/** What a command on one memory, proposal or task is given. */
export interface Target {
  folder: Folder;
  id: string;
}
