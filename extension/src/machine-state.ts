import { hostname } from 'node:os';
import type * as vscode from 'vscode';

export interface Kept<Value> {
  get(): Value | undefined;
  set(value: Value | undefined): Thenable<void>;
}

/** The editor shares its state between local and remote windows, while each machine has its own Tacit. */
export function keptOnThisMachine<Value>(memento: vscode.Memento, name: string): Kept<Value> {
  const key = `${name} on ${hostname()}`;
  return { get: () => memento.get<Value>(key), set: (value) => memento.update(key, value) };
}
