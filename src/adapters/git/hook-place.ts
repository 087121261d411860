import { existsSync, readFileSync } from 'node:fs';
import { rewriteFile } from '../../core/disk.js';
import { MARK } from './hook-script.js';

/** A file that one hook's entry can stand in. */
export interface HookPlace {
  file: string;
  /** What a person would have to add to the file. */
  line: string;
  /** Whether the entry can be made without a person. */
  editable: boolean;
  /** If the file has to be created, git is told to ignore it. */
  ignoresItself?: boolean;
  isEntered(): boolean;
  /** Whether the file holds nothing else, and so is deleted with the entry. */
  goesWithEntry(): boolean;
  enter(): void;
  withdraw(): void;
}

/** Latin-1 maps bytes one to one, so a file in any encoding is written back as it was. */
export const bytesOf = (file: string): string => (existsSync(file) ? readFileSync(file, 'latin1') : '');
export const writeBytes = (file: string, bytes: string): void => rewriteFile(file, Buffer.from(bytes, 'latin1'));
export const withoutMarked = (text: string): string => text.replace(new RegExp(`^.*${MARK}\\r?\\n`, 'gm'), '');
