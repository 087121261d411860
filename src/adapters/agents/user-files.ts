// Files that belong to the user, which keep their links, modes and byte order marks.
import { existsSync, lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { rewriteFile } from '../../core/disk.js';
import { codeOf, messageOf, TacitError } from '../../core/errors.js';

const BOM = '\uFEFF';

function attempt<T>(verb: string, file: string, act: () => T): T {
  try {
    return act();
  } catch (cause) {
    const reason = codeOf(cause) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'it is not UTF-8 text' : messageOf(cause);
    throw new TacitError('unavailable', `Cannot ${verb} ${file}: ${reason}.`, {
      hint: 'Mend that and try again.',
      cause,
    });
  }
}

/** Strict, since the text is written back. */
export function readUserFile(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  return attempt('read', file, () => new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)));
}

const isLink = (file: string): boolean => lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

export function writeUserFile(file: string, text: string, modeIfNew?: number): void {
  attempt('write', file, () => {
    mkdirSync(dirname(file), { recursive: true });
    const hasMark = existsSync(file) && readFileSync(file, 'utf8').startsWith(BOM);
    rewriteFile(file, hasMark ? BOM + text : text, modeIfNew);
  });
}

/** The highest folder that writing this file would create. */
export function firstMissingFolder(file: string): string | undefined {
  const folder = dirname(file);
  return existsSync(folder) ? undefined : (firstMissingFolder(folder) ?? folder);
}

/** Deletes a file that we made, and the empty folders above it up to `made`. A link stays, and gets the text. */
export function deleteUserFile(file: string, text: string, made?: string): void {
  if (isLink(file)) return writeUserFile(file, text);
  attempt('delete', file, () => rmSync(file, { force: true }));
  try {
    for (let folder = dirname(file); made && folder.startsWith(made); folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // The folder holds something else by now.
  }
}
