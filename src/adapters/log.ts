import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, PRIVATE_FILE } from '../core/disk.js';
import { codeOf, TacitError, toTacitError } from '../core/errors.js';
import type { Settings } from '../core/settings/settings.js';

const LEVELS = ['debug', 'info', 'warn', 'error', 'off'] as const;
const MAX_BYTES = 1024 * 1024;

/** Names, codes and counts only: never a memory, a query, a key or an error's message, which may quote them. */
export type LogFields = Record<string, string | number | boolean | undefined>;
export type Log = (level: Exclude<Settings['logLevel'], 'off'>, event: string, fields?: LogFields) => void;

export const logFile = (folder: string): string => join(folder, 'tacit.log');

/** What may be logged about an error: its codes and, for an unexpected one, where it was thrown. */
export function errorFields(error: unknown): LogFields {
  if (error instanceof TacitError) return { code: error.code };
  const frames = error instanceof Error ? error.stack?.slice(String(error).length).trim() : undefined;
  return { code: toTacitError(error).code, cause: codeOf(error), at: frames?.split('\n', 1)[0] };
}

/** Writes JSON lines to a file, and keeps one full file before it. */
export function openLog(folder: string, threshold: Settings['logLevel']): Log {
  const file = logFile(folder);
  return (level, event, fields) => {
    if (LEVELS.indexOf(level) < LEVELS.indexOf(threshold)) return;
    try {
      const size = statSync(file, { throwIfNoEntry: false })?.size;
      if (size === undefined) makePrivateFolder(folder);
      else if (size > MAX_BYTES) renameSync(file, `${file}.1`);
      const line = JSON.stringify({ time: new Date().toISOString(), level, event, ...fields });
      appendFileSync(file, `${line}\n`, { mode: PRIVATE_FILE });
    } catch {
      // A log that cannot be written must not fail the work that it describes.
    }
  };
}
