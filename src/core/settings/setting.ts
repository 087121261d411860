import * as z from 'zod/mini';

export interface Setting<Value> {
  default: Value;
  description: string;
  /** Built on demand, since most settings are never set. */
  schema(): z.ZodMiniType<Value>;
  /** It names a command, an endpoint or a place for data, so an editor workspace may not set it. */
  sensitive?: boolean;
}

export const flag = (value: boolean, description: string): Setting<boolean> => ({
  default: value,
  description,
  schema: () => z.boolean(),
});

export const amount = (value: number, [least, most]: [number, number], description: string): Setting<number> => ({
  default: value,
  description,
  schema: () => z.int().check(z.gte(least), z.lte(most)),
});

export const text = (value: string, description: string): Setting<string> => ({
  default: value,
  description,
  schema: () => z.string(),
});

export const list = (value: string[], description: string): Setting<string[]> => ({
  default: value,
  description,
  schema: () => z.array(z.string()),
});

/** The first option is the default. */
export const choice = <const Option extends string>(
  options: readonly [Option, ...Option[]],
  description: string,
): Setting<Option> => ({
  default: options[0],
  description,
  schema: () => z.enum(options),
});

export const sensitive = <Value>(setting: Setting<Value>): Setting<Value> => ({ ...setting, sensitive: true });
