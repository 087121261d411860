// What one hook of a conversation leaves for the next, which removes it.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Delivery } from '../../core/chats/injections.js';
import { readTextIfAny } from '../../core/disk.js';
import { DAY } from '../../core/time.js';
import type { Folders } from '../folders.js';
import { noteFile, notesFolder, writeNote } from './hook-notes.js';
import { parseFields } from './json-values.js';

const KEPT_FOR = 30 * DAY;

export const noteCompaction = (folders: Folders, session: string): void => writeNote(folders, `${session}.compacted`);

/** True once after each compaction. */
export function takeCompaction(folders: Folders, session: string): boolean {
  const file = noteFile(folders, `${session}.compacted`);
  const noted = existsSync(file);
  if (noted) rmSync(file, { force: true });
  return noted;
}

/** For a store that could not be written. It starts its own line, in case a full disk tore the one before. */
export const noteUnrecorded = (folders: Folders, delivery: Delivery): void =>
  writeNote(folders, `${delivery.session}.unrecorded`, `\n${JSON.stringify(delivery)}`, 'a');

/** Oldest first. */
export function unrecordedIn(folders: Folders, session: string): Delivery[] {
  const file = noteFile(folders, `${session}.unrecorded`);
  const lines = existsSync(file) ? (readTextIfAny(file) ?? '').split('\n') : [];
  return lines.flatMap((line) => (parseFields(line) as Delivery | undefined) ?? []);
}

export const clearUnrecorded = (folders: Folders, session: string): void =>
  rmSync(noteFile(folders, `${session}.unrecorded`), { force: true });

/** Removes the notes of conversations that nobody took up again. */
export function sweepSessionNotes(folders: Folders): void {
  for (const name of readdirSync(notesFolder(folders)).filter((each) => /\.(compacted|unrecorded)$/.test(each))) {
    const file = join(notesFolder(folders), name);
    if (Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > KEPT_FOR)
      rmSync(file, { force: true });
  }
}
