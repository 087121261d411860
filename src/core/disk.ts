import {
  accessSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf } from './errors.js';

export const PRIVATE_FILE = 0o600;

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** A file's text, or undefined when there is no such file. */
export function readTextIfAny(file: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** A value that differs whenever the file has been written, replaced or removed. */
export function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : '';
}

/** The real path, also of a place that does not exist. */
export const realPathOf = (path: string): string =>
  existsSync(path) || dirname(path) === path
    ? realpathSync.native(path)
    : join(realPathOf(dirname(path)), basename(path));

export const pause = (milliseconds: number): unknown =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** Windows refuses a rename while any process, such as a virus scanner, has either file open. */
export function renameWhenFree(from: string, to: string, isWanted = (): boolean => true): void {
  for (let attempts = process.platform === 'win32' ? 100 : 1; ; pause(10)) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (--attempts === 0 || !['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '') || !isWanted()) throw error;
    }
  }
}

/** Waits until a file's content, or a folder's list of names, would survive a power cut. */
export function flush(path: string): void {
  // Windows cannot flush a folder, and flushes a file only through a writable handle.
  const windows = process.platform === 'win32';
  if (windows && statSync(path).isDirectory()) return;
  const handle = openSync(path, windows ? 'r+' : 'r');
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}

/** A crash, a power cut or a full disk leaves either the old content or the new. */
function replaceFile(file: string, content: string | Buffer, adjust?: (draft: string) => void): void {
  const draft = `${file}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    writeFileSync(draft, content, { mode: PRIVATE_FILE, flag: 'wx', flush: true });
    adjust?.(draft);
    renameWhenFree(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function writePrivateFile(file: string, text: string): void {
  makePrivateFolder(dirname(file));
  replaceFile(file, text);
  flush(dirname(file));
}

/** Writes a file that is not Tacit's own. One that exists is replaced whole, and keeps its link, owner and mode. */
export function rewriteFile(file: string, content: string | Buffer, modeIfNew?: number): void {
  // This also writes through a link whose target is yet to be made.
  if (!existsSync(file)) return writeFileSync(file, content, { mode: modeIfNew });
  accessSync(file, constants.W_OK);
  const { mode, uid, gid } = statSync(file);
  replaceFile(realpathSync(file), content, (draft) => {
    if (process.getuid?.() === 0) chownSync(draft, uid, gid);
    chmodSync(draft, mode);
  });
}

/** Makes a folder appear complete or not at all. Returns false when another process got there first. */
export function publishFolder(folder: string, fill: (draft: string) => void): boolean {
  makePrivateFolder(dirname(folder));
  const draft = mkdtempSync(`${folder}.tmp-`);
  try {
    fill(draft);
    renameWhenFree(draft, folder, () => !existsSync(folder));
    flush(dirname(folder));
    return true;
  } catch (error) {
    const taken = ['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(codeOf(error) ?? '') && stampOf(folder) !== '';
    if (taken) return false;
    throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
