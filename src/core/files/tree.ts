import { TacitError } from '../errors.js';
import { newId } from '../memory/ids.js';
import type { Author, Details, Scope, StoredMemory } from '../memory/memory.js';
import { prepareMemory } from '../memory/record.js';
import { selectMemories } from '../store/memories.js';
import { removeMemories } from '../store/remove.js';
import { saveDrafts } from '../store/save.js';
import { DAY } from '../time.js';
import type { Store } from '../store/store.js';
import { isInside, ROOTS } from './paths.js';

const KEPT_VERSIONS = 20;
const HISTORY_LIFE = 30 * DAY;

export interface MemoryFile {
  id: string;
  path: string;
  text: string;
  time: string;
}

const toFile = ({ id, title, text, time }: StoredMemory): MemoryFile => ({ id, path: title!, text, time });

const isDeletion = (version: StoredMemory): boolean => version.status === 'superseded';

const isUpTo = (version: StoredMemory, last: StoredMemory): boolean =>
  version.time === last.time ? version.seq <= last.seq : version.time < last.time;

const HAS_NEWER_VERSION = `EXISTS (SELECT 1 FROM memories n WHERE n.kind = 'file' AND n.title = m.title AND n.scope = m.scope
  AND n.session IS m.session AND (n.time, n.seq) > (m.time, m.seq))`;

/**
 * The files of one scope. Each version is a memory whose title is the path and which replaces the version before, so
 * files merge like any other memory. A deletion is an empty version, saved as superseded.
 */
export class FileTree {
  constructor(
    readonly store: Store,
    readonly owner: { scope: Scope; session?: string; author: Author },
  ) {}

  #select(clauses: string, path: string): StoredMemory[] {
    const { scope, session = null } = this.owner;
    return selectMemories(
      this.store,
      `WHERE m.kind = 'file' AND m.scope = @scope AND m.session IS @session AND ${clauses}`,
      { scope, session, path },
    );
  }

  /** Newest first. */
  versions(path: string, limit = -1): StoredMemory[] {
    return this.#select(`m.title = @path ORDER BY m.time DESC, m.seq DESC LIMIT ${limit}`, path);
  }

  /** A file's versions, with those that it had under earlier paths. */
  lineage(path: string): StoredMemory[] {
    const found = new Map<string, StoredMemory>();
    const follow = (at: string, movedAway?: StoredMemory): void => {
      const until = (rows: StoredMemory[]): StoredMemory[] =>
        rows.filter((row) => !movedAway || isUpTo(row, movedAway));
      for (const version of until(this.versions(at))) found.set(version.id, version);
      for (const move of until(this.#select(`m.details ->> 'movedTo' = @path`, at)))
        if (!found.has(move.id)) follow(move.title!, move);
    };
    follow(path);
    return [...found.values()];
  }

  #latestUnder(folder: string): StoredMemory[] {
    return this.#select(
      `m.title > @path || '/' AND m.title < @path || '0' AND NOT ${HAS_NEWER_VERSION} ORDER BY m.title`,
      folder,
    );
  }

  read(path: string): MemoryFile | undefined {
    const [latest] = this.versions(path, 1);
    return latest && !isDeletion(latest) ? toFile(latest) : undefined;
  }

  under(folder: string): MemoryFile[] {
    return this.#latestUnder(folder)
      .filter((version) => !isDeletion(version))
      .map(toFile);
  }

  /** Returns the text as stored, which is without secrets. */
  write(path: string, text: string, details?: Details): string {
    const parents = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
    const blocker = parents.find((parent) => isInside(parent, ROOTS.user) && this.read(parent));
    if (blocker) throw new TacitError('conflict', `${blocker} is a file, so nothing can be inside it.`);
    if (Object.values(ROOTS).includes(path) || this.under(path).length)
      throw new TacitError('conflict', `${path} is a folder.`);
    return this.#addVersion(path, { text, details });
  }

  /** The files that go together share a mark, so that they can be brought back together. */
  delete(paths: readonly string[], movedTo?: (path: string) => string): void {
    const deletion = newId();
    for (const path of paths) {
      const details = { deletion, ...(movedTo && { movedTo: movedTo(path) }) };
      this.#addVersion(path, { text: '', status: 'superseded', details });
    }
  }

  /** Takes a file one version back, further at each call, or brings back what was last deleted from a folder. */
  undo(path: string): string[] {
    const versions = this.versions(path);
    const deleted = this.#latestUnder(path)
      .filter(isDeletion)
      .sort((a, b) => b.seq - a.seq);
    // The path may have been a file once and a folder later, or the other way round.
    if (versions[0] && (!isDeletion(versions[0]) || versions[0].seq > (deleted[0]?.seq ?? 0)))
      return this.#stepBack(path, versions);
    const together = deleted.filter(({ details }) => details?.deletion === deleted[0]!.details?.deletion);
    return together.flatMap(({ title }) => this.#stepBack(title!, this.versions(title!)));
  }

  #stepBack(path: string, versions: StoredMemory[]): string[] {
    const position = versions.findIndex(({ id }) => id === (versions[0]!.details?.restores ?? versions[0]!.id));
    const older = isDeletion(versions[0]!) ? versions : position < 0 ? [] : versions.slice(position + 1);
    const before = older.find((version) => !isDeletion(version));
    if (!before) return [];
    this.write(path, before.text, { restores: before.details?.restores ?? before.id });
    return [path];
  }

  #addVersion(path: string, content: { text: string; status?: 'superseded'; details?: Details }): string {
    const versions = this.versions(path);
    const replaced = new Set(versions.flatMap(({ replaces }) => replaces));
    const replaces = versions.map(({ id }) => id).filter((id) => !replaced.has(id));
    // Another machine's clock may be ahead, and the new version must still be the newest.
    const time = new Date(Math.max(Date.now(), Date.parse(versions[0]?.time ?? '') || 0)).toISOString();
    const draft = prepareMemory(
      { ...this.owner, ...content, id: newId(), kind: 'file', title: path, replaces, time },
      this.owner.author,
    );
    saveDrafts(this.store, [draft]);
    removeMemories(this.store, versions.slice(KEPT_VERSIONS - 1));
    return draft.text;
  }
}

/** Earlier versions go a month after the file's last change. */
export function lapsedVersions(store: Store, now: number): StoredMemory[] {
  const changedSince = `EXISTS (SELECT 1 FROM memories n WHERE n.kind = 'file' AND n.title = m.title AND n.stored_at > @before)`;
  return selectMemories(store, `WHERE m.kind = 'file' AND ${HAS_NEWER_VERSION} AND NOT ${changedSince}`, {
    before: now - HISTORY_LIFE,
  });
}
