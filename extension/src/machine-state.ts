import { hostname } from 'node:os';
import * as vscode from 'vscode';

export interface Kept<Value> {
  get(): Value | undefined;
  set(value: Value | undefined): Thenable<void>;
}

/** The editor shares its state between local and remote windows, while each machine has its own Tacit. */
export function keptOnThisMachine<Value>(memento: vscode.Memento, name: string): Kept<Value> {
  // A laptop's own name can change with the network.
  const key = `${name} on ${vscode.env.remoteName ? hostname() : 'this machine'}`;
  return { get: () => memento.get<Value>(key), set: (value) => memento.update(key, value) };
}
