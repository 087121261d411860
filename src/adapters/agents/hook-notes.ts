// What hooks leave for each other and for doctor, outside the stores, which may be what is failing. Never chat text.
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makePrivateFolder, PRIVATE_FILE, readTextIfAny } from '../../core/disk.js';
import type { ErrorCode } from '../../core/errors.js';
import type { Folders } from '../folders.js';
import { parseFields } from './json-values.js';

export type FaultCode = ErrorCode | 'bad_arguments' | 'bad_payload' | 'slow_key' | 'timeout';

export interface Fault {
  code: FaultCode;
  event: string;
  time: string;
  project?: string;
}

const noteFile = ({ data }: Folders, name: string): string => join(data, 'hooks', encodeURIComponent(name));

function writeNote(folders: Folders, name: string, text = '\n'): void {
  const file = noteFile(folders, name);
  makePrivateFolder(dirname(file));
  writeFileSync(file, text, { mode: PRIVATE_FILE });
}

const timeOf = (folders: Folders, name: string): string | undefined =>
  statSync(noteFile(folders, name), { throwIfNoEntry: false })?.mtime.toISOString();

export const noteRun = (folders: Folders, client: string): void => writeNote(folders, `${client}.ran`);
export const lastRun = (folders: Folders, client: string): string | undefined => timeOf(folders, `${client}.ran`);

export const noteFault = (folders: Folders, client: string, fault: Fault): void =>
  writeNote(folders, `${client}.fault`, JSON.stringify(fault));
export const lastFault = (folders: Folders, client: string): Fault | undefined =>
  parseFields(readTextIfAny(noteFile(folders, `${client}.fault`)) ?? '') as Fault | undefined;

export const noteCompaction = (folders: Folders, session: string): void => writeNote(folders, `${session}.compacted`);

/** True once after each compaction. */
export function takeCompaction(folders: Folders, session: string): boolean {
  const noted = timeOf(folders, `${session}.compacted`) !== undefined;
  if (noted) rmSync(noteFile(folders, `${session}.compacted`), { force: true });
  return noted;
}

export const startKeychainWait = (folders: Folders): void => writeNote(folders, 'keychain');
export const endKeychainWait = (folders: Folders): void => rmSync(noteFile(folders, 'keychain'), { force: true });

/** Milliseconds since a hook began to open the stores without finishing, or 0. */
export function keychainWaitAge(folders: Folders): number {
  const started = timeOf(folders, 'keychain');
  return started ? Date.now() - Date.parse(started) : 0;
}
