import { TacitError } from '../../core/errors.js';
import { optionsOf, usageOf } from './arguments.js';
import type { Command, Commands, Option } from './command.js';
import { table } from './format.js';
import { allCommands, type Group, loadGroups } from './groups.js';
import { nearMisses } from './near-misses.js';

export const optionName = (name: string, { type, value, short }: Option): string =>
  `${short ? `-${short}, ` : ''}--${name}${type === 'boolean' ? '' : ` <${value ?? (type === 'number' ? 'n' : name)}>`}`;

export const visible = (commands: Commands): [string, Command][] =>
  Object.entries(commands).filter(([, { hidden }]) => !hidden);

const section = (title: string, rows: string[][]): string => (rows.length ? `${title}\n${table(rows, '  ')}` : '');
const summaries = (commands: [string, Command][]): string[][] => commands.map(([name, { summary }]) => [name, summary]);

const subcommandsOf = (name: string, commands: Commands): [string, Command][] =>
  visible(commands).filter(([other]) => other.startsWith(`${name} `));

function commandHelp(name: string, commands: Commands): string {
  const command = commands[name];
  const subcommands = section('Commands', summaries(subcommandsOf(name, commands)));
  if (!command) return `Usage: tacit ${name} <command>\n\n${subcommands}`;
  return [
    [`${command.summary}.`, command.details].filter(Boolean).join('\n'),
    `Usage: ${usageOf(name, command)} [options]`,
    section(
      'Examples',
      command.examples.map((example) => [`tacit ${example}`]),
    ),
    subcommands,
    section(
      'Options',
      Object.entries(optionsOf(command)).map(([option, spec]) => [optionName(option, spec), spec.description]),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** One row for each first word, so that the overview stays short. */
function overviewRows(commands: Commands): string[][] {
  const words = new Set(visible(commands).map(([name]) => name.split(' ')[0]!));
  return [...words].map((word) => {
    const subcommands = subcommandsOf(word, commands).map(([name]) => name.slice(word.length + 1));
    return [word, commands[word]?.summary ?? `See \`tacit ${word} --help\`: ${subcommands.join(', ')}`];
  });
}

function overview(groups: Group[]): string {
  return [
    'Tacit is one local, encrypted memory that your coding agents share.',
    section('Start here', [
      ['tacit setup', 'Connect your agents and take in the git history'],
      ['tacit remember "Prices are stored in cents"', 'Save something'],
      ['tacit recall how do we store prices', 'Ask for it'],
    ]),
    ...groups.map(({ title, commands }) => section(title, overviewRows(commands))),
    '`tacit <command> --help` has options and examples. Every command takes --json.',
  ].join('\n\n');
}

/** What other tools call these commands. */
const OTHER_NAMES: Record<string, string[]> = {
  recall: ['search', 'find', 'ask', 'query'],
  remember: ['add', 'save', 'note', 'store', 'new'],
  list: ['ls', 'log'],
  show: ['get', 'cat', 'view'],
  correct: ['edit', 'update'],
  forget: ['rm', 'delete', 'remove'],
  restore: ['undo'],
  'files undo': ['undo'],
  setup: ['install'],
  'setup --remove': ['uninstall'],
  config: ['settings', 'set'],
  export: ['backup'],
};

function unknownCommand(first: string, second: string | undefined, commands: Commands): TacitError {
  const subcommands = subcommandsOf(first, commands).map(([name]) => name.slice(first.length + 1));
  const fail = (typed: string, near: string[], otherwise: string): TacitError =>
    new TacitError('invalid_input', `There is no command "${typed}".`, {
      hint: near.length ? `Did you mean: ${near.join(', ')}?` : otherwise,
    });
  if (second && subcommands.length) {
    const near = nearMisses(second, subcommands).map((word) => `${first} ${word}`);
    return fail(`${first} ${second}`, near, `\`tacit ${first}\` has: ${subcommands.join(', ')}.`);
  }
  const renamed = Object.keys(OTHER_NAMES).filter((name) => OTHER_NAMES[name]!.includes(first));
  const words = overviewRows(commands).map(([word]) => word!);
  return fail(first, renamed.length ? renamed : nearMisses(first, words), 'See `tacit --help`.');
}

/** The help for a command's name, or the overview for none. It throws for a name that is not a command. */
export async function helpFor(words: string[]): Promise<string> {
  const [first, second] = words.filter((word) => !word.startsWith('-'));
  if (!first) return overview(await loadGroups());
  const commands = await allCommands();
  const name = second ? `${first} ${second}` : first;
  if (Object.hasOwn(commands, name) || subcommandsOf(name, commands).length) return commandHelp(name, commands);
  if (Object.hasOwn(commands, first) && !subcommandsOf(first, commands).length) return commandHelp(first, commands);
  throw unknownCommand(first, second, commands);
}
