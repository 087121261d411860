import { createWriteStream, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod/mini';
import { PRIVATE_FILE, renameWhenFree } from '../../core/disk.js';
import { codeOf, TacitError } from '../../core/errors.js';
import { newId } from '../../core/memory/ids.js';
import type { Workspace } from '../workspace/workspace.js';

export const transferFields = {
  file: z.string().check(z.minLength(1)),
  passphrase: z.optional(z.string().check(z.minLength(1))),
};

export const locate = (workspace: Workspace, file: string): string => resolve(workspace.cwd ?? '', file);

const FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'the name is too long',
};

/** Names the file that the user gave, where the system's message would name a draft or nothing. */
export function asFileFault(verb: 'read' | 'write', path: string, cause: unknown): unknown {
  const fault = FAULTS[codeOf(cause) ?? ''];
  return fault ? new TacitError('invalid_input', `Cannot ${verb} ${path}: ${fault}.`, { cause }) : cause;
}

/** The file appears whole or not at all, and only its owner can read it. */
export async function writePrivately(
  path: string,
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  const stats = statSync(path, { throwIfNoEntry: false });
  // A pipe or a device is written to, never replaced.
  if (stats && !stats.isFile()) return pipeline(chunks, createWriteStream(path));
  const target = stats ? realpathSync(path) : path;
  const draft = resolve(dirname(target), `.tacit-${newId()}.tmp`);
  try {
    await pipeline(chunks, createWriteStream(draft, { flags: 'wx', mode: PRIVATE_FILE, flush: true }));
    renameWhenFree(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
