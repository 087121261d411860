import type { InputOf, OperationName, OutputOf } from '../../operations/registry.js';
import type { Caller, Progress } from '../../operations/workspace/workspace.js';
import type { SERVICES } from './services.js';

/** The path of a workspace folder, or `null` for user memory alone. */
export type Folder = string | null;

type Services = typeof SERVICES;

/** The editor can ask for any operation, and for a few services that only it needs. */
export type RequestName = OperationName | keyof Services;

export type RequestInput<Name extends RequestName> = Name extends OperationName
  ? InputOf<Name>
  : Name extends keyof Services
    ? Parameters<Services[Name]> extends [unknown, infer Input]
      ? Input
      : Record<string, never>
    : never;

export type RequestOutput<Name extends RequestName> = Name extends OperationName
  ? OutputOf<Name>
  : Name extends keyof Services
    ? Awaited<ReturnType<Services[Name]>>
    : never;

export interface Request extends Partial<Pick<Caller, 'author' | 'session'>> {
  folder: Folder;
  name: RequestName;
  input: unknown;
  /** Progress is reported under this number. */
  ticket?: number;
}

export interface EngineFunctions {
  run(request: Request): Promise<unknown>;
  /** Closes the stores of all other folders. */
  keepOnly(folders: Folder[]): Promise<void>;
  /** Each takes the place of the variable of that name, until it is left out. */
  useProxy(variables: { https_proxy?: string; no_proxy?: string }): void;
}

export interface EditorFunctions {
  progress(report: Progress & { ticket: number }): void;
  /** Asks the editor's language model: the one with this id, or any if it is empty. */
  complete(request: { model: string; instructions: string; input: string }): Promise<string>;
}
