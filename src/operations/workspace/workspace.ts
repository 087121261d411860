import type { Environment, Folders } from '../../adapters/folders.js';
import { type Checkout, readCheckout } from '../../adapters/git/layout.js';
import type { Log } from '../../adapters/log.js';
import type { Project } from '../../adapters/project/find.js';
import { TacitError } from '../../core/errors.js';
import type { Author, Scope } from '../../core/memory/memory.js';
import type { Settings } from '../../core/settings/settings.js';
import { findMemory, type Held, SHORTEST_PREFIX } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { type ResourceOptions, Resources } from './resources.js';

export interface Progress {
  label: string;
  done: number;
  total?: number;
}

/** Who is asking. It can differ from one call to the next on the same workspace. */
export interface Caller {
  surface: 'library' | 'cli' | 'mcp' | 'hook' | 'http' | 'editor' | 'worker';
  author: Author;
  /** The current conversation, when the client names one. */
  session?: string;
  onProgress?: (progress: Progress) => void;
}

/** All that an operation needs: the project, its settings and stores, and the caller. */
export class Workspace {
  private constructor(
    readonly resources: Resources,
    readonly caller: Caller,
  ) {}

  static async open(options: ResourceOptions, caller: Caller): Promise<Workspace> {
    return new Workspace(await Resources.open(options), caller);
  }

  /** The same open stores, on behalf of another caller. */
  as(caller: Partial<Caller>): Workspace {
    return new Workspace(this.resources, { ...this.caller, ...caller });
  }

  get cwd(): string | undefined {
    return this.resources.options.cwd ?? undefined;
  }

  get env(): Environment {
    return this.resources.options.env;
  }

  get folders(): Folders {
    return this.resources.folders;
  }

  get project(): Project | undefined {
    return this.resources.surroundings.project;
  }

  get settings(): Settings {
    return this.resources.surroundings.settings.values;
  }

  get log(): Log {
    return this.resources.surroundings.log;
  }

  requireProject(): Project {
    if (this.project) return this.project;
    throw new TacitError(
      'no_project',
      this.cwd ? `${this.cwd} is a home or config folder, not a project.` : 'No project folder is known.',
      {
        hint:
          this.caller.surface === 'mcp'
            ? "Pass the project's absolute path as `cwd`, or use the user scope."
            : 'Go to a project, or use the user scope.',
      },
    );
  }

  async checkout(): Promise<Checkout> {
    return this.project?.repository ? readCheckout(this.project.repository) : {};
  }

  /** The store that a scope writes to, created on first use. Outside a project, session memory goes to the user store. */
  async storeFor(scope: Scope): Promise<Store> {
    if (scope === 'repo') this.requireProject();
    return (await this.resources.store(scope === 'user' || !this.project ? 'user' : 'project', true))!;
  }

  /** The store of a scope, if anything was ever saved in it. */
  existingStore(scope: 'repo' | 'user'): Promise<Store | undefined> {
    return this.resources.store(scope === 'user' ? 'user' : 'project', false);
  }

  /** The stores that exist, the project's first. Reading never creates one. */
  async stores(): Promise<Store[]> {
    return [await this.existingStore('repo'), await this.existingStore('user')].filter((store) => store !== undefined);
  }

  /** A memory by id, short id or ref. */
  async find(name: string): Promise<Held> {
    const held = findMemory(await this.stores(), name.trim());
    if (held) return held;
    throw new TacitError('not_found', `There is no memory "${name.slice(0, 80)}".`, {
      hint: `Ids are shown by recall and list. Give at least the first ${SHORTEST_PREFIX} characters.`,
    });
  }

  /** Makes a value once for as long as the workspace is open, such as a loaded model. */
  keep<Value>(key: object, make: () => Value, close?: (value: Value) => unknown): Value {
    return this.resources.keep(key, make, close);
  }

  progress(progress: Progress): void {
    this.caller.onProgress?.(progress);
  }

  close(): Promise<void> {
    return this.resources.close();
  }
}
