import { readTextIfAny, writePrivateFile } from './disk.js';
import { type ErrorCode, messageOf, TacitError } from './errors.js';

/** Reads one of Tacit's own JSON objects. A file that is there but unreadable is an error, never "nothing". */
export function readJsonFile<T extends object>(file: string, code: ErrorCode = 'store_damaged'): T | undefined {
  const text = readTextIfAny(file);
  if (text === undefined) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new Error('Expected an object');
    return value as T;
  } catch (cause) {
    throw new TacitError(code, `${file} is not valid JSON: ${messageOf(cause)}.`, {
      hint: 'Mend the file or put back a copy of it.',
      cause,
    });
  }
}

export function writeJsonFile(file: string, value: object): void {
  writePrivateFile(file, `${JSON.stringify(value, null, 2)}\n`);
}
