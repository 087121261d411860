import { existsSync } from 'node:fs';
import { TacitError } from '../../../core/errors.js';
import { countMemories, plural } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { storeOf, storeOption } from '../options.js';
import type { Terminal } from '../terminal.js';
import { IMPORT_FROM_OPTIONS, importFrom } from './import-from.js';

const NAMED_LINES = 5;

const passphraseOption = {
  passphrase: { type: 'boolean', description: "Ask for the bundle's passphrase, or read it from standard input" },
} as const;

async function readPassphrase(terminal: Terminal, { twice = false } = {}): Promise<string> {
  const passphrase = await terminal.readSecret('Passphrase:');
  if (!passphrase) throw new TacitError('invalid_input', 'The passphrase is empty.');
  if (twice && terminal.canAsk && (await terminal.readSecret('Again:')) !== passphrase)
    throw new TacitError('invalid_input', 'The two passphrases differ.');
  return passphrase;
}

/** Taken as a name, a dash would leave a copy of the memory in the work tree. */
function requireFileName(file: string): string {
  if (file !== '-') return file;
  throw new TacitError('invalid_input', 'Give the name of a file, not "-".', {
    hint: process.platform === 'win32' ? undefined : 'For a pipe, name /dev/stdout or /dev/stdin.',
  });
}

/** A report written there would become part of the export. */
const isStandardOutput = (file: string): boolean => ['/dev/stdout', '/dev/fd/1'].includes(file);

function formatImport({ imported, skipped, forgotten, failed }: OutputOf<'importFile'>): string {
  return [
    `Imported ${countMemories(imported)}.`,
    skipped && `Skipped ${countMemories(skipped)} already known or forgotten.`,
    forgotten && `Took in ${plural(forgotten, 'tombstone')}.`,
    failed && `${plural(failed, 'line')} could not be read.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A file of another format has the same fault on every line, so each fault is told once. */
function formatFaults({ errors, imported, skipped, failed }: OutputOf<'importFile'>): string[] {
  const faults = [...new Set(errors.map(({ message }) => message))].map((message) => {
    const lines = errors.filter((error) => error.message === message).map(({ line }) => line);
    const named = `${lines.slice(0, NAMED_LINES).join(', ')}${lines.length > NAMED_LINES ? ' and more' : ''}`;
    return `${lines.length > 1 ? 'Lines' : 'Line'} ${named}: ${message}`;
  });
  const isForeign = failed > 1 && imported + skipped === 0;
  return isForeign
    ? [...faults, "For notes in Markdown or another tool's memory, see --from in `tacit import --help`."]
    : faults;
}

function formatChats({ transcripts, turns, memories, waiting }: OutputOf<'importChats'>): string {
  if (transcripts === 0) return 'No agent has a transcript of a conversation in this project.';
  if (turns === 0) return `Nothing new in ${plural(transcripts, 'transcript')}.`;
  const imported = `Took in ${plural(turns, 'turn')} from ${plural(transcripts, 'transcript')} and distilled ${countMemories(memories)}.`;
  return waiting > 0 ? `${imported} Waiting for you in \`tacit review\`: ${waiting}.` : imported;
}

export const commands: Commands = {
  export: defineCommand({
    summary: "Write the project's memory to an encrypted bundle, or to JSON Lines",
    args: '<file>',
    options: {
      plain: { type: 'boolean', description: 'Unencrypted JSON Lines, one memory a line' },
      ...passphraseOption,
      ...storeOption,
    },
    confirms: true,
    examples: ['export ~/shop.tacit', 'export ~/shop.tacit --passphrase', 'export ~/shop.jsonl --plain'],
    async run({ args: [file], options, terminal, call }) {
      const { plain } = options;
      const toOutput = isStandardOutput(requireFileName(file!));
      await terminal.confirmUnlessScripted(
        `Write all of ${options.user ? 'your user' : "this project's"} memory ${existsSync(file!) ? 'over' : 'to'} ${file}${plain ? ', unencrypted' : ''}?`,
      );
      const passphrase = options.passphrase ? await readPassphrase(terminal, { twice: true }) : undefined;
      const result = await call('exportFile', { file: file!, plain, passphrase, ...storeOf(options) });
      const form = plain ? 'unencrypted' : `encrypted under ${passphrase ? 'the passphrase' : "the store's key"}`;
      const report = `Exported ${countMemories(result.exported)} to ${result.file}, ${form}.`;
      if (toOutput) terminal.note(report);
      else terminal.show(result, () => report);
      if (!plain && /\.(jsonl?|ndjson)$/i.test(file!))
        terminal.note('That is a bundle, despite its name. For JSON Lines, add --plain.');
    },
  }),

  import: defineCommand({
    summary: "Merge a bundle, a JSON Lines file or another tool's memory",
    args: '[file]',
    options: { ...passphraseOption, ...IMPORT_FROM_OPTIONS },
    examples: ['import ~/shop.tacit', 'import notes.jsonl', 'import --from claude-mem --dry-run'],
    async run(invocation) {
      const { args, options, terminal, call } = invocation;
      if (options.from !== undefined) return importFrom(invocation);
      const stray = Object.keys(IMPORT_FROM_OPTIONS).find((name) => name in options);
      if (stray) throw new TacitError('invalid_input', `--${stray} goes only with --from.`);
      if (!args[0])
        throw new TacitError('invalid_input', 'The file is missing.', { hint: 'See `tacit import --help`.' });
      const passphrase = options.passphrase ? await readPassphrase(terminal) : undefined;
      const report = await call('importFile', {
        file: requireFileName(args[0]),
        passphrase,
        byAgent: terminal.hasAgent,
      });
      for (const fault of formatFaults(report)) terminal.note(fault);
      terminal.show(report, () => formatImport(report));
      return report.failed ? 1 : 0;
    },
  }),

  'import chats': defineCommand({
    summary: "Take in this project's past conversations with any agent",
    options: {
      again: { type: 'boolean', description: 'Also take in what was passed over while off, cleared or aged out' },
    },
    examples: ['import chats'],
    async run({ options, terminal, call }) {
      const result = await call('importChats', { again: options.again });
      terminal.show(result, () => formatChats(result));
      for (const { client, session, error } of result.failed)
        terminal.note(`Could not read the ${client} conversation ${session}: ${error}`);
      return result.failed.length > 0 ? 1 : 0;
    },
  }),
};
