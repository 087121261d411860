import { toTacitError } from '../../core/errors.js';
import { call } from '../../operations/registry.js';
import { Workspace } from '../../operations/workspace/workspace.js';
import { VERSION } from '../../version.js';
import { sessionFrom } from '../session.js';
import { parseCommandLine } from './arguments.js';
import type { Command, Commands } from './command.js';
import { COMMAND_FILES } from './groups.js';
import { Terminal, writeOut } from './terminal.js';

interface Found {
  name: string;
  command: Command;
  /** What follows the name. */
  argv: string[];
}

function match(commands: Commands, argv: string[]): Found | undefined {
  const [first = '', second = '-'] = argv;
  const found = (name: string, words: number): Found | undefined =>
    Object.hasOwn(commands, name) ? { name, command: commands[name]!, argv: argv.slice(words) } : undefined;
  const subcommand = found(`${first} ${second}`, 2);
  const command = found(first, 1);
  if (subcommand || !command) return subcommand;
  const hasSubcommands = Object.keys(commands).some((name) => name.startsWith(`${first} `));
  if (!hasSubcommands || command.command.args || second.startsWith('-')) return command;
  // On its own such a command lists, so `config list` is `config`. Any other word is a mistyped subcommand.
  return second === 'list' ? found(first, 2) : undefined;
}

async function findCommand(argv: string[]): Promise<Found | undefined> {
  for (const file of COMMAND_FILES) {
    const found = match((await file.load()).commands, argv);
    if (found) return found;
  }
  return undefined;
}

async function showHelp(words: string[]): Promise<void> {
  writeOut(`${await (await import('./help.js')).helpFor(words)}\n`);
}

/** An operation names the field that is wrong, which the user gave as an option. */
function inOptionTerms(message: string, { options = {} }: Command): string {
  return message.replace(/(?<=^|; )\w+(?=: )/g, (field) => (Object.hasOwn(options, field) ? `--${field}` : field));
}

async function runCommand({ name, command, argv }: Found, terminal: Terminal): Promise<number | void> {
  const { args, options } = parseCommandLine(name, command, argv);
  if (options.help) return showHelp(name.split(' '));
  Object.assign(terminal.flags, { json: options.json, yes: options.yes });
  let opened: Promise<Workspace> | undefined;
  const workspace = (): Promise<Workspace> =>
    (opened ??= Workspace.open(
      { cwd: process.cwd(), env: process.env },
      {
        surface: 'cli',
        author: terminal.hasPerson ? 'user' : 'agent',
        session: sessionFrom(process.env),
        onProgress: terminal.progress,
      },
    ));
  try {
    return await command.run({
      args,
      options,
      terminal,
      workspace,
      call: async (operation, input) => call(await workspace(), operation, input as never),
    });
  } finally {
    await opened?.then(
      (open) => open.close(),
      () => undefined,
    );
  }
}

export async function runCli(argv: string[]): Promise<number | void> {
  const terminal = new Terminal({ json: argv.includes('--json') });
  let found: Found | undefined;
  try {
    if (['--version', '-v', 'version'].includes(argv[0] ?? '')) return writeOut(`${VERSION}\n`);
    found = await findCommand(argv);
    if (!found) return await showHelp(argv[0] === 'help' ? argv.slice(1) : argv);
    return await runCommand(found, terminal);
  } catch (error) {
    const { code, message, hint } = toTacitError(error);
    if (terminal.flags.json) terminal.show({ error: { code, message, hint } }, () => '');
    const cause = found && code === 'invalid_input' ? inOptionTerms(message, found.command) : message;
    terminal.note(`tacit: ${cause}${hint ? `\n${hint}` : ''}`);
    return code === 'invalid_input' ? 2 : 1;
  }
}
