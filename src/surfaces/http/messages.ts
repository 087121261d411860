// What the web app and its host say to each other when the app runs in an editor's webview.
import { type ErrorCode, toTacitError } from '../../core/errors.js';

/** A `TacitError` as JSON. */
export interface Failure {
  code: ErrorCode;
  message: string;
  hint?: string;
}

export function failureOf(error: unknown): Failure {
  const { code, message, hint } = toTacitError(error);
  return { code, message, hint };
}

export interface CallMessage {
  type: 'call';
  id: number;
  name: string;
  input: unknown;
}

export type ResultMessage = { type: 'result'; id: number } & ({ output: unknown } | { error: Failure });

/** `open` asks the editor to show a file, named from the project's root. */
export type AppMessage = CallMessage | { type: 'open'; path: string; start?: number; end?: number };

/** `changed` tells the app that memory was changed elsewhere. */
export type HostMessage = ResultMessage | { type: 'navigate'; route: string } | { type: 'changed' };
