import type { InputOf, OperationName, OutputOf } from '../../operations/registry.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import type { Terminal } from './terminal.js';

export interface Option {
  type: 'boolean' | 'string' | 'number';
  description: string;
  /** How help names the option's value. */
  value?: string;
  short?: string;
  multiple?: boolean;
  /** With `multiple`: `a,b` is two values. */
  commas?: boolean;
}

type Scalar<Type> = Type extends 'boolean' ? boolean : Type extends 'number' ? number : string;

export type OptionValues<Options extends Record<string, Option>> = {
  [Name in keyof Options]?: Options[Name]['multiple'] extends true
    ? Scalar<Options[Name]['type']>[]
    : Scalar<Options[Name]['type']>;
};

/** A command line gives plain strings where an operation wants one of a few. The operation checks them. */
export type Loose<Input> = { [Field in keyof Input]: Input[Field] | Widened<Input[Field]> };
type Widened<Value> = Value extends string ? string : Value extends string[] ? string[] : never;

export interface Invocation<Options extends Record<string, Option> = Record<string, Option>> {
  args: string[];
  options: OptionValues<Options>;
  terminal: Terminal;
  /** Opened on first use, and closed when the command ends. */
  workspace: () => Promise<Workspace>;
  call: <Name extends OperationName>(name: Name, input: Loose<InputOf<Name>>) => Promise<OutputOf<Name>>;
}

export interface Command<Options extends Record<string, Option> = Record<string, Option>> {
  summary: string;
  /** Such as `<id> [text...]`. The number of arguments is checked against it. */
  args?: string;
  /** More help, after the summary. */
  details?: string;
  options?: Options;
  /** It calls `terminal.confirm`, and so takes `--yes`. */
  confirms?: boolean;
  /** Left out of help, as only Tacit itself runs it. */
  hidden?: boolean;
  /** Arguments after `tacit`. */
  examples: string[];
  /** A number is the exit code. */
  run(invocation: Invocation<Options>): Promise<number | void> | number | void;
}

export const defineCommand = <const Options extends Record<string, Option>>(command: Command<Options>): Command =>
  command;

/** Commands by name. A name of two words, such as `key export`, is a subcommand. */
export type Commands = Record<string, Command>;
