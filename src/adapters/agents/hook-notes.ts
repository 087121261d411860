// What hooks leave for each other and for doctor, outside the stores, which may be what is failing. Never chat text.
import { rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, PRIVATE_FILE, readTextIfAny } from '../../core/disk.js';
import type { ErrorCode } from '../../core/errors.js';
import { MINUTE } from '../../core/time.js';
import type { Folders } from '../folders.js';
import { parseFields } from './json-values.js';

export type FaultCode = ErrorCode | 'bad_arguments' | 'bad_payload' | 'slow_key' | 'timeout';

export interface Fault {
  code: FaultCode;
  event: string;
  time: string;
  project?: string;
}

const SLOW_KEY = 'slow-key';

export const notesFolder = ({ data }: Folders): string => join(data, 'hooks');
export const noteFile = (folders: Folders, name: string): string =>
  join(notesFolder(folders), encodeURIComponent(name));

export function writeNote(folders: Folders, name: string, text = '\n', flag: 'w' | 'a' = 'w'): void {
  makePrivateFolder(notesFolder(folders));
  writeFileSync(noteFile(folders, name), text, { mode: PRIVATE_FILE, flag });
}

const statOf = (folders: Folders, name: string): Stats | undefined =>
  statSync(noteFile(folders, name), { throwIfNoEntry: false });
const timeOf = (folders: Folders, name: string): string | undefined => statOf(folders, name)?.mtime.toISOString();
const ageOf = (folders: Folders, name: string): number => Date.now() - (statOf(folders, name)?.mtimeMs ?? 0);

export const lastRun = (folders: Folders, client: string): string | undefined => timeOf(folders, `${client}.ran`);

/** To the minute, which spares most hooks a write. */
export function noteRun(folders: Folders, client: string): void {
  if (ageOf(folders, `${client}.ran`) > MINUTE) writeNote(folders, `${client}.ran`);
}

export const noteFault = (folders: Folders, client: string, fault: Fault): void =>
  writeNote(folders, `${client}.fault`, JSON.stringify(fault));
export const lastFault = (folders: Folders, client: string): Fault | undefined =>
  parseFields(readTextIfAny(noteFile(folders, `${client}.fault`)) ?? '') as Fault | undefined;

/** The note's path, for another process to write. */
export function slowKeyFile(folders: Folders): string {
  makePrivateFolder(notesFolder(folders));
  return noteFile(folders, SLOW_KEY);
}

export const noteSlowKey = (folders: Folders): void => writeNote(folders, SLOW_KEY);
export const lastSlowKey = (folders: Folders): string | undefined => timeOf(folders, SLOW_KEY);
export const clearSlowKey = (folders: Folders): void => rmSync(noteFile(folders, SLOW_KEY), { force: true });

/** For a minute after a key did not come, hooks neither wait for it again nor raise one unlock dialog after another. */
export const keyIsSlow = (folders: Folders): boolean => ageOf(folders, SLOW_KEY) < MINUTE;
