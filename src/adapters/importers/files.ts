import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import type * as z from 'zod/mini';
import { readTextIfAny } from '../../core/disk.js';
import { TacitError } from '../../core/errors.js';
import { tooLarge } from '../../core/limits.js';

const LARGEST_FILE = 256 * 1024 * 1024;

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export const modifiedAt = (file: string): string => statSync(file).mtime.toISOString();

export const entriesOf = (folder: string): string[] =>
  isFolder(folder)
    ? readdirSync(folder)
        .sort()
        .map((name) => join(folder, name))
    : [];

/** A file itself, or the files in a folder. Hidden entries and dependencies are passed over, and links are not followed. */
export function filesAt(path: string, name = /./): string[] {
  if (!isFolder(path)) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith('.') && entry.name !== 'node_modules')
    .filter((entry) => entry.isDirectory() || (entry.isFile() && name.test(entry.name)))
    .flatMap((entry) => filesAt(join(path, entry.name), name))
    .sort();
}

const notText = (cause?: unknown): TacitError =>
  new TacitError('invalid_input', 'The file is not UTF-8 text.', { hint: 'Save it as UTF-8.', cause });

function decode(bytes: Buffer, mayBeTorn: boolean): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: mayBeTorn });
  } catch (cause) {
    throw notText(cause);
  }
}

/** With line feeds only. A file that may be torn may also end in half a character. */
export function readText(file: string, { mayBeTorn = false } = {}): string {
  if (statSync(file).size > LARGEST_FILE) throw tooLarge('The file', LARGEST_FILE);
  const text = decode(readFileSync(file), mayBeTorn);
  if (text.includes('\0')) throw notText();
  return text.replace(/\r\n?/g, '\n');
}

/** Text whose structure is read from its lines, without the invisible spaces that would hide it. */
export const readProse = (file: string): string =>
  readText(file)
    .split('\n')
    .map((line) => line.replaceAll('\u00a0', ' ').trimEnd())
    .join('\n');

/** Comments and trailing commas are allowed, as editors allow them. */
export function readJson(file: string): unknown {
  const text = readText(file);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return value;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw new TacitError(
    'invalid_input',
    `The file is not valid JSON: ${printParseErrorCode(errors[0].error)} in line ${line}.`,
  );
}

/** Another program's settings. They only help to find its memory, so a file that is missing or does not fit says nothing. */
export const readSettings = <Settings>(file: string, schema: z.ZodMiniType<Settings>): Settings | undefined =>
  schema.safeParse(parse(readTextIfAny(file) ?? '')).data;
