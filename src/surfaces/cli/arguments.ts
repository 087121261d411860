import { parseArgs } from 'node:util';
import { messageOf, TacitError } from '../../core/errors.js';
import type { Command, Option, OptionValues } from './command.js';
import { nearMisses } from './near-misses.js';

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

function unknownOption(typed: string, options: Record<string, Option>): string {
  const near = typed.startsWith('--') ? nearMisses(typed.slice(2), Object.keys(options)) : [];
  const advice = near.length
    ? `Did you mean ${near.map((option) => `--${option}`).join(' or ')}?`
    : 'If it is part of a text, put the whole text in quotes, or -- before it.';
  return `Unknown option '${typed}'. ${advice}`;
}

/** A quoted sentence that begins with a dash, such as "--force breaks the build", is text and not an option. */
const shield = (word: string): string => (/^-[^=\s]*\s/.test(word) ? `\0${word}` : word);
const unshield = (word: string): string => word.replace(/^\0/, '');

type Given = string | boolean | (string | boolean)[] | undefined;

function valueOf(name: string, option: string, { type, commas }: Option, given: Given): unknown {
  if (Array.isArray(given)) {
    const values = given.map((each) => unshield(String(each)));
    return commas ? values.flatMap((each) => each.trim().split(/\s*,\s*/)).filter(Boolean) : values;
  }
  if (typeof given !== 'string') return given;
  if (type !== 'number') return unshield(given);
  if (given.trim() && !Number.isNaN(Number(given))) return Number(given);
  throw misuse(name, `--${option} takes a number, but got "${unshield(given)}".`);
}

function readWords(name: string, options: Record<string, Option>, argv: string[]): ReturnType<typeof parseArgs> {
  const specs = Object.entries(options).map(([option, { type, short, multiple = false }]) => {
    return [option, { type: type === 'boolean' ? type : 'string', multiple, ...(short && { short }) }] as const;
  });
  const config = { args: argv.map(shield), options: Object.fromEntries(specs), allowPositionals: true };
  try {
    return parseArgs(config);
  } catch (error) {
    const { tokens } = parseArgs({ ...config, strict: false, tokens: true });
    for (const token of tokens)
      if (token.kind === 'option' && !Object.hasOwn(options, token.name))
        throw misuse(name, unknownOption(token.rawName, options));
    throw misuse(name, `${messageOf(error).split('\n', 1)[0]!.replace(/\.$/, '')}.`);
  }
}

export function parseCommandLine(
  name: string,
  command: Command,
  argv: string[],
): { args: string[]; options: OptionValues<Record<string, Option>> } {
  const known = optionsOf(command);
  const { values, positionals } = readWords(name, known, argv);
  const args = positionals.map(unshield);
  if (values.help) return { args, options: { help: true } };
  const options = Object.fromEntries(
    Object.entries(values).map(([option, given]) => [option, valueOf(name, option, known[option]!, given)]),
  ) as OptionValues<Record<string, Option>>;
  const expected = command.args?.split(' ') ?? [];
  const missing = expected.filter((arg) => arg.startsWith('<'))[args.length];
  if (missing) throw misuse(name, `${missing} is missing. Usage: ${usageOf(name, command)}.`);
  if (args.length > expected.length && !command.args?.includes('...'))
    throw misuse(name, `Unexpected argument "${args[expected.length]}". Usage: ${usageOf(name, command)}.`);
  return { args, options };
}
