import { join } from 'node:path';
import { PRIVATE_FILE } from '../../../core/disk.js';
import { messageOf, TacitError } from '../../../core/errors.js';
import { readJsonFile, writeJsonFile } from '../../../core/json-file.js';
import type { Folders } from '../../folders.js';
import type { Part } from '../clients.js';
import { launcherFolder } from '../launcher.js';
import { deleteUserFile, firstMissingFolder, readUserFile, writeUserFile } from '../user-files.js';
import type { ConfigFormat, Draft, EntryState } from './entry.js';
import { jsonFormat } from './json-format.js';
import { tomlFormat } from './toml-format.js';

/** What setup did to a file beyond adding entries, so that removal can undo it. */
interface Trace {
  added: string[];
  /** What the file held if it had no settings: white space, or null when it was not there. */
  was?: string | null;
  folder?: string;
}

const tracesFile = (folders: Folders): string => join(launcherFolder(folders), 'added.json');
const readTraces = (folders: Folders): Record<string, Trace | undefined> => readJsonFile(tracesFile(folders)) ?? {};

const isToml = (file: string): boolean => file.endsWith('.toml');
const formatOf = (file: string): ConfigFormat => (isToml(file) ? tomlFormat : jsonFormat);
const blankOf = ({ file, blank = {} }: Part): string => (isToml(file) ? '' : `${JSON.stringify(blank, null, 2)}\n`);

function reading<T>(file: string, act: () => T): T {
  try {
    return act();
  } catch (cause) {
    throw new TacitError('invalid_input', `Cannot use ${file}: ${messageOf(cause)}.`, {
      hint: 'It was left as it is. Mend it and run `tacit setup` again.',
      cause,
    });
  }
}

export function statesOf(part: Part): EntryState[] {
  const text = readUserFile(part.file);
  return part.entries.map((entry) =>
    text?.trim() ? reading(part.file, () => formatOf(part.file).stateOf(text, entry)) : 'absent',
  );
}

export interface FileChange {
  file: string;
  action: 'create' | 'update' | 'delete';
  what: string;
  apply: () => void;
}

function planFile(folders: Folders, parts: Part[], verb: 'add' | 'remove'): FileChange[] {
  const { file } = parts[0]!;
  const blank = blankOf(parts[0]!);
  const before = readUserFile(file);
  const isNew = !before?.trim();
  if (isNew && verb === 'remove') return [];
  const trace = isNew
    ? { added: [], was: before ?? null, folder: firstMissingFolder(file) }
    : readTraces(folders)[file];
  let draft: Draft = { text: isNew ? blank : before!, added: trace?.added ?? [] };
  const changing = parts.filter(({ entries }) => {
    const { text } = draft;
    for (const entry of entries) draft = reading(file, () => formatOf(file)[verb](draft, entry));
    return draft.text !== text;
  });
  if (!changing.length) return [];
  const restored = draft.text === blank ? trace?.was : undefined;
  const apply = (): void => {
    const kept = restored === undefined ? { ...trace, added: [...new Set(draft.added)] } : undefined;
    if (restored === null) deleteUserFile(file, blank, trace?.folder);
    // Clients go on to keep tokens in these files.
    else writeUserFile(file, restored ?? draft.text, PRIVATE_FILE);
    writeJsonFile(tracesFile(folders), { ...readTraces(folders), [file]: kept });
  };
  const action = before === undefined ? 'create' : restored === null ? 'delete' : 'update';
  return [{ file, action, what: changing.map(({ what }) => what).join(', '), apply }];
}

/** What adding or removing these parts would change. Nothing is written until a change is applied. */
export function planChanges(folders: Folders, parts: readonly Part[], verb: 'add' | 'remove'): FileChange[] {
  const files = new Set(parts.map(({ file }) => file));
  return [...files].flatMap((file) =>
    planFile(
      folders,
      parts.filter((part) => part.file === file),
      verb,
    ),
  );
}
