import { TacitError, toTacitError } from '../../core/errors.js';
import { call } from '../../operations/registry.js';
import { Workspace } from '../../operations/workspace/workspace.js';
import { VERSION } from '../../version.js';
import { sessionFrom } from '../session.js';
import { parseCommandLine } from './arguments.js';
import type { Command } from './command.js';
import { allCommands, GROUPS, loadGroups } from './groups.js';
import { Terminal, writeOut } from './terminal.js';

/** Only these have subcommands in another group than their own. */
const SPREAD = ['import'];

async function findCommand([first = '', second]: string[]): Promise<{ name: string; command: Command } | undefined> {
  for (const group of SPREAD.includes(first) ? [{ load: async () => ({ commands: await allCommands() }) }] : GROUPS) {
    const { commands } = await group.load();
    const name = [`${first} ${second}`, first].find((candidate) => Object.hasOwn(commands, candidate));
    if (name) return { name, command: commands[name]! };
  }
  return undefined;
}

async function showHelp(words: string[]): Promise<void> {
  const { commandHelp, overview, subcommandsOf, visible } = await import('./help.js');
  const commands = await allCommands();
  const [first, second] = words.filter((word) => !word.startsWith('-'));
  if (!first) return writeOut(`${overview(await loadGroups(), commands)}\n`);
  const name =
    (await findCommand([first, second ?? '']))?.name ??
    (!second && subcommandsOf(first, commands).length ? first : undefined);
  if (name) return writeOut(`${commandHelp(name, commands)}\n`);
  const isGroup = subcommandsOf(first, commands).length > 0;
  const near = visible(commands)
    .map(([other]) => other)
    .filter((other) =>
      isGroup ? other.startsWith(`${first} `) : other.startsWith(first.slice(0, 3)) && !other.includes(' '),
    );
  throw new TacitError('invalid_input', `There is no command "${isGroup ? `${first} ${second}` : first}".`, {
    hint: near.length ? `Did you mean: ${near.join(', ')}?` : 'See `tacit --help`.',
  });
}

async function runCommand(name: string, command: Command, argv: string[], terminal: Terminal): Promise<number | void> {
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
  try {
    if (['--version', '-v', 'version'].includes(argv[0] ?? '')) return writeOut(`${VERSION}\n`);
    const found = await findCommand(argv);
    if (!found) return await showHelp(argv[0] === 'help' ? argv.slice(1) : argv);
    return await runCommand(found.name, found.command, argv.slice(found.name.split(' ').length), terminal);
  } catch (error) {
    const { code, message, hint } = toTacitError(error);
    if (terminal.flags.json) terminal.show({ error: { code, message, hint } }, () => '');
    terminal.note(`tacit: ${message}${hint ? `\n${hint}` : ''}`);
    return code === 'invalid_input' ? 2 : 1;
  }
}
