import { codeOf, explain, messageOf, TacitError } from '../../core/errors.js';
import type { MemoryRecord } from '../../core/memory/record.js';
import type { Environment } from '../folders.js';

/** Whose memory is wanted, and on which machine. */
export interface Setting {
  home: string;
  env: Environment;
  /** The project's folder, and that of its main worktree if it differs. Empty outside a project. */
  roots: string[];
  /** The project's name in a source that holds several. */
  project: string | undefined;
  /** User memory takes notes from many projects, so there a file is known by its whole path. */
  scope: 'repo' | 'user';
}

export interface Note {
  /** What stays the same when the note is edited in its source. */
  key: string;
  record: MemoryRecord;
  /** The keys of other notes that it takes the place of. */
  supersedes?: string[];
}

export type Content =
  | Note
  | { memoryFile: string; text: string }
  /** What it is that was passed over on purpose, in the plural. */
  | { leftOut: string }
  | { fault: string };

/** `place` is a file, and a line or row in it. */
export type Item = Content & { place: string };

/** Another tool's memory. A source only ever reads. */
export interface Source {
  /** Files and folders, which need not exist. */
  usualPlaces(setting: Setting): string[];
  /** What to do when none of them does. */
  hint: string;
  read(path: string, setting: Setting): Item[];
}

/** One bad file or record is reported, and the others are still read. */
export function itemsAt(place: string, read: () => Content | (Content | Item)[]): Item[] {
  try {
    return [read()].flat().map((content) => ({ place, ...content }));
  } catch (error) {
    if (error instanceof RangeError && !codeOf(error))
      return [{ place, fault: 'It has too many parts, or is nested too deeply.' }];
    if (!codeOf(error)) throw error;
    return [{ place, fault: error instanceof TacitError ? explain(error) : messageOf(error) }];
  }
}

export const otherProject = (name: string): Content => ({ leftOut: `entries of the project "${name}"` });
