import { optionsOf, usageOf } from './arguments.js';
import type { Command, Commands, Option } from './command.js';
import { table } from './format.js';

export const optionName = (name: string, { type, value, short }: Option): string =>
  `${short ? `-${short}, ` : ''}--${name}${type === 'boolean' ? '' : ` <${value ?? (type === 'number' ? 'n' : name)}>`}`;

export const visible = (commands: Commands): [string, Command][] =>
  Object.entries(commands).filter(([, { hidden }]) => !hidden);

const section = (title: string, rows: string[][]): string => (rows.length ? `${title}\n${table(rows, '  ')}` : '');
const summaries = (commands: [string, Command][]): string[][] => commands.map(([name, { summary }]) => [name, summary]);

export const subcommandsOf = (name: string, commands: Commands): [string, Command][] =>
  visible(commands).filter(([other]) => other.startsWith(`${name} `));

export function commandHelp(name: string, commands: Commands): string {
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
function overviewRows(commands: Commands, everywhere: Commands): string[][] {
  const words = new Set(visible(commands).map(([name]) => name.split(' ')[0]!));
  return [...words].flatMap((word) => {
    if (everywhere[word]) return commands[word] ? [[word, commands[word].summary]] : [];
    const subcommands = subcommandsOf(word, commands).map(([name]) => name.slice(word.length + 1));
    return [[word, `See \`tacit ${word} --help\`: ${subcommands.join(', ')}`]];
  });
}

export function overview(groups: { title: string; commands: Commands }[], everywhere: Commands): string {
  const titles = [...new Set(groups.map(({ title }) => title))];
  const rowsOf = (title: string): string[][] =>
    groups.filter((group) => group.title === title).flatMap(({ commands }) => overviewRows(commands, everywhere));
  return [
    'Tacit is one local, encrypted memory that your coding agents share.',
    section('Start here', [
      ['tacit setup', 'Connect your agents and take in the git history'],
      ['tacit remember "Prices are stored in cents"', 'Save something'],
      ['tacit recall how do we store prices', 'Ask for it'],
    ]),
    ...titles.map((title) => section(title, rowsOf(title))),
    '`tacit <command> --help` has options and examples. Every command takes --json.',
  ]
    .filter(Boolean)
    .join('\n\n');
}
