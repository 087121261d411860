import { join } from 'node:path';
import { type Environment, findFolders, type Folders } from '../../adapters/folders.js';
import type { KeySources } from '../../adapters/keys/secrets.js';
import { type Log, openLog } from '../../adapters/log.js';
import { findProject, type Project } from '../../adapters/project/find.js';
import { markerFile, recordFile } from '../../adapters/project/records.js';
import { loadSettings, settingsFile } from '../../adapters/settings-files.js';
import { stampOf } from '../../core/disk.js';
import type { ResolvedSettings } from '../../core/settings/settings.js';
import { trimCache } from '../../core/store/connection.js';
import type { Store } from '../../core/store/store.js';
import { openProjectStore, openUserStore } from './stores.js';

export interface ResourceOptions {
  /** A folder in the project. `null` means that there is none, so only user memory is at hand. */
  cwd: string | null;
  env: Environment;
  /** Keeps all data, settings and key files under this folder, as `TACIT_HOME` does. */
  home?: string;
  /** Milliseconds to wait for a store that another process is writing to. */
  patience?: number;
}

export type StoreName = 'project' | 'user';

interface Surroundings {
  project: Project | undefined;
  settings: ResolvedSettings;
  log: Log;
  /** The files that the above was read from, with their stamps. */
  watched: [file: string, stamp: string][];
}

async function survey({ cwd, env }: ResourceOptions, folders: Folders): Promise<Surroundings> {
  const project = cwd === null ? undefined : await findProject(cwd, folders);
  const files = [settingsFile(folders)];
  if (project) {
    const identity = project.repository ? markerFile(project.repository.commonDir) : join(project.root, '.git');
    files.push(settingsFile(folders, project.id), recordFile(folders, project.id), identity);
  }
  const watched = files.map((file): [string, string] => [file, stampOf(file)]);
  const settings = loadSettings(folders, env, project?.id);
  return { project, settings, log: openLog(folders.logs, settings.values.logLevel), watched };
}

/** What a process keeps open for one project, and keeps current while other processes change it. */
export class Resources {
  readonly #stores = new Map<StoreName, Store>();
  readonly #kept = new Map<object, { value: unknown; close?: () => unknown }>();
  #opening: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly options: ResourceOptions,
    readonly folders: Folders,
    public surroundings: Surroundings,
  ) {}

  static async open(options: ResourceOptions): Promise<Resources> {
    const folders = findFolders(options.env, options.home);
    return new Resources(options, folders, await survey(options, folders));
  }

  get keySources(): KeySources {
    return { folders: this.folders, env: this.options.env, keyCommand: this.surroundings.settings.values.keyCommand };
  }

  /** Picks up changed settings and a changed project identity, for a few `stat` calls. */
  async refresh(): Promise<void> {
    const before = this.surroundings;
    if (before.watched.every(([file, stamp]) => stampOf(file) === stamp)) return;
    const after = (this.surroundings = await survey(this.options, this.folders));
    if (before.project?.id !== after.project?.id || before.settings.values.store !== after.settings.values.store)
      this.release('project');
  }

  async store(name: StoreName, create: boolean): Promise<Store | undefined> {
    const open = this.#stores.get(name);
    if (open && !open.replaced) return open;
    // One at a time, so that parallel calls share a connection.
    const opened = this.#opening.then(() => this.#open(name, create));
    this.#opening = opened.catch(() => undefined);
    return opened;
  }

  async #open(name: StoreName, create: boolean): Promise<Store | undefined> {
    const open = this.#stores.get(name);
    if (open && !open.replaced) return open;
    this.release(name);
    const { project, settings } = this.surroundings;
    const opening = { ...this.keySources, patience: this.options.patience ?? 30_000, create };
    const store =
      name === 'user' ? await openUserStore(opening) : project && (await openProjectStore(project, settings, opening));
    if (store) this.#stores.set(name, store);
    return store;
  }

  /** For a process that mostly waits. A search seldom reads a page that the last one did. */
  trimCaches(): void {
    for (const { connection } of this.#stores.values()) if (connection.open) trimCache(connection);
  }

  release(name: StoreName): void {
    this.#stores.get(name)?.close();
    this.#stores.delete(name);
  }

  keep<Value>(key: object, make: () => Value, close?: (value: Value) => unknown): Value {
    if (!this.#kept.has(key)) {
      const value = make();
      this.#kept.set(key, { value, close: () => close?.(value) });
    }
    return this.#kept.get(key)!.value as Value;
  }

  async close(): Promise<void> {
    await this.#opening;
    for (const { close } of [...this.#kept.values()].reverse()) await close?.();
    this.#kept.clear();
    this.release('project');
    this.release('user');
  }
}
