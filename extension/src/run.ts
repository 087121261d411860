import * as vscode from 'vscode';
import type { CommandName } from '../manifest/commands.js';

export const run = (name: CommandName, ...args: unknown[]): Thenable<unknown> =>
  vscode.commands.executeCommand(`tacit.${name}`, ...args);

export const commandFor = (name: CommandName, title: string, ...args: unknown[]): vscode.Command => ({
  command: `tacit.${name}`,
  title,
  arguments: args,
});
