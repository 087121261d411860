import { existsSync } from 'node:fs';
import { TacitError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { countMemories, plural } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { storeOf, storeOption } from '../options.js';
import type { Terminal } from '../terminal.js';
import { IMPORT_FROM_OPTIONS, importFrom } from './import-from.js';

const passphraseOption = {
  passphrase: { type: 'boolean', description: "Ask for the bundle's passphrase, or read it from standard input" },
} as const;

async function readPassphrase(terminal: Terminal, { twice = false } = {}): Promise<string> {
  const piped = terminal.hasPipedInput;
  const passphrase = (
    piped ? await terminal.readInput(LIMITS.nameLength) : await terminal.askSecret('Passphrase:')
  ).trim();
  if (!passphrase) throw new TacitError('invalid_input', 'The passphrase is empty.');
  if (twice && !piped && (await terminal.askSecret('Again:')).trim() !== passphrase)
    throw new TacitError('invalid_input', 'The two passphrases differ.');
  return passphrase;
}

/** Taken as a name, a dash would leave a copy of the memory in the work tree. */
function requireFileName(file: string): string {
  if (file !== '-') return file;
  throw new TacitError('invalid_input', 'Give the name of a file, not "-".', {
    hint: 'For a pipe, name /dev/stdout or /dev/stdin.',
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

function describePruned({ pruned, kinds }: OutputOf<'prune'>): string {
  const parts = Object.entries(kinds).map(([kind, count]) => `${kind}: ${count}`);
  return `${countMemories(pruned)}${parts.length ? ` (${parts.join(', ')})` : ''}`;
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
      // A script has nobody to ask.
      if (terminal.canAsk || terminal.hasAgent)
        await terminal.confirm(
          `Write all of ${options.user ? 'your user' : "this project's"} memory ${existsSync(file!) ? 'over' : 'to'} ${file}${plain ? ', unencrypted' : ''}?`,
        );
      const passphrase = options.passphrase ? await readPassphrase(terminal, { twice: true }) : undefined;
      const result = await call('exportFile', { file: file!, plain, passphrase, ...storeOf(options) });
      const form = plain ? 'unencrypted' : `encrypted under ${passphrase ? 'the passphrase' : "the store's key"}`;
      const report = `Exported ${countMemories(result.exported)} to ${result.file}, ${form}.`;
      if (toOutput) terminal.note(report);
      else terminal.show(result, () => report);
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
      for (const { line, message } of report.errors) terminal.note(`Line ${line}: ${message}`);
      terminal.show(report, () => formatImport(report));
      return report.failed ? 1 : 0;
    },
  }),

  prune: defineCommand({
    summary: 'Remove old memories, sparing the pinned and the hand-saved',
    options: {
      days: { type: 'number', description: 'Remove what is older than this' },
      max: { type: 'number', description: 'Remove the oldest until this many are left' },
      'dry-run': { type: 'boolean', description: 'Only say what would go' },
      'include-pinned': { type: 'boolean', description: 'Do not spare pinned memories' },
      'include-saved': { type: 'boolean', description: 'Do not spare what a person, agent or teammate saved' },
      ...storeOption,
    },
    confirms: true,
    examples: ['prune --days 365 --dry-run', 'prune --max 10000'],
    async run({ options, terminal, call }) {
      const { days, max, 'include-pinned': includePinned, 'include-saved': includeSaved } = options;
      const request = { days, max, includePinned, includeSaved, ...storeOf(options) };
      const plan = await call('prune', { ...request, dryRun: true });
      if (options['dry-run'])
        return terminal.show(plan, () => `Would remove ${describePruned(plan)} and keep ${plan.kept}.`);
      if (plan.pruned) await terminal.confirm(`Remove ${describePruned(plan)}?`);
      const result = await call('prune', request);
      terminal.show(result, () => `Removed ${describePruned(result)} and kept ${result.kept}.`);
    },
  }),
};
