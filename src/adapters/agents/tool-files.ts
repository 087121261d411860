import { fieldsOf, itemsOf, parseFields, stringOf } from './json-values.js';

const FILE_TOOL = /read|view|edit|write|create|replace|patch|insert/i;
const NOT_A_FILE_TOOL = /^(mcp|tacit)|memory|director|todo/i;
const SHELL_TOOL = /bash|shell|exec_command|terminal/i;
const PATH_FIELDS = ['file_path', 'filePath', 'path', 'notebook_path', 'target_file'];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const READERS = new Set(['cat', 'head', 'nl', 'sed', 'tail', 'Get-Content']);

const patchedFiles = (patch: string): string[] => [...patch.matchAll(PATCHED_FILE)].map((match) => match[1]!.trim());

/** Codex has no tool for reading, and uses the shell. */
function filesReadBy(command: string): string[] {
  return command.split(/[;|&\n]/).flatMap((simple) => {
    const [program = '', ...words] = simple.trim().split(/\s+/);
    const unquoted = READERS.has(program) ? words.map((word) => word.replace(/^(['"])(.*)\1$/, '$2')) : [];
    return unquoted.filter((word) => /^(?!-)(?:[a-zA-Z]:)?[\p{L}\d_./\\@-]{1,300}\.\p{L}\w*$/u.test(word));
  });
}

/** The files that a call of one of a client's own tools reads or edits. The input may be JSON text. */
export function filesOfTool(tool: unknown, input: unknown): string[] {
  const name = stringOf(tool) ?? '';
  const fields = typeof input === 'string' ? (parseFields(input) ?? { input }) : fieldsOf(input);
  const script = stringOf(fields.command) ?? stringOf(fields.cmd) ?? stringOf(fields.input) ?? '';
  if (NOT_A_FILE_TOOL.test(name)) return [];
  if (SHELL_TOOL.test(name)) return filesReadBy(script);
  if (!FILE_TOOL.test(name)) return [];
  const named = [fields, ...itemsOf(fields.replacements).map(fieldsOf)].flatMap((edit) =>
    PATH_FIELDS.flatMap((field) => stringOf(edit[field]) ?? []),
  );
  return [...new Set([...named, ...patchedFiles(script)])];
}
