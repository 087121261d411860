import { parseArgs } from 'node:util';
import { codeOf, messageOf, TacitError } from '../../core/errors.js';
import type { Command, Option, OptionValues } from './command.js';

export function optionsOf(command: Command): Record<string, Option> {
  return {
    ...command.options,
    ...(command.confirms && { yes: { type: 'boolean', short: 'y', description: 'Do not ask for confirmation' } }),
    json: { type: 'boolean', description: 'Print the result as JSON' },
    help: { type: 'boolean', short: 'h', description: 'Show this help' },
  };
}

export const usageOf = (name: string, { args }: Command): string => ['tacit', name, args].filter(Boolean).join(' ');

function misuse(name: string, message: string): TacitError {
  return new TacitError('invalid_input', message, { hint: `See \`tacit ${name} --help\`.` });
}

function readOptions(name: string, options: Record<string, Option>, argv: string[]): ReturnType<typeof parseArgs> {
  const config = Object.entries(options).map(([option, { type, short, multiple = false }]) => {
    return [option, { type: type === 'boolean' ? type : 'string', multiple, ...(short && { short }) }] as const;
  });
  // A quoted sentence that begins with a dash, such as "--force breaks the build", is text and not an option.
  const isText = (word: string): boolean => /^-[^=\s]*\s/.test(word);
  try {
    const parsed = parseArgs({
      args: argv.map((word) => (isText(word) ? `\0${word}` : word)),
      options: Object.fromEntries(config),
      allowPositionals: true,
    });
    return JSON.parse(JSON.stringify(parsed), (_, value: unknown) =>
      typeof value === 'string' ? value.replace(/^\0/, '') : value,
    ) as typeof parsed;
  } catch (error) {
    if (codeOf(error) !== 'ERR_PARSE_ARGS_UNKNOWN_OPTION')
      throw misuse(name, `${messageOf(error).split('\n', 1)[0]!.replace(/\.$/, '')}.`);
    throw misuse(
      name,
      `${messageOf(error).split('. ', 1)[0]}. To pass text that begins with a dash, put -- before it.`,
    );
  }
}

export function parseCommandLine(
  name: string,
  command: Command,
  argv: string[],
): { args: string[]; options: OptionValues<Record<string, Option>> } {
  const known = optionsOf(command);
  const { values, positionals: args } = readOptions(name, known, argv);
  const options = values as OptionValues<Record<string, Option>>;
  if (options.help) return { args, options };
  for (const [option, value] of Object.entries(options)) {
    if (known[option]!.type !== 'number') continue;
    options[option] = Number(value);
    if (value === '' || Number.isNaN(options[option]))
      throw misuse(name, `--${option} takes a number, but got "${String(value)}".`);
  }
  const expected = command.args?.split(' ') ?? [];
  const missing = expected.filter((arg) => arg.startsWith('<'))[args.length];
  if (missing) throw misuse(name, `${missing} is missing. Usage: ${usageOf(name, command)}.`);
  if (args.length > expected.length && !command.args?.includes('...'))
    throw misuse(name, `Unexpected argument "${args[expected.length]}".`);
  return { args, options };
}
