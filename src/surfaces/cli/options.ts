import { TacitError } from '../../core/errors.js';
import { KINDS } from '../../core/memory/memory.js';
import type { Option, OptionValues } from './command.js';

export const userScopeOption = { type: 'boolean', description: 'Short for --scope user' } as const;

export function scopeOf({ scope, user }: { scope?: string; user?: boolean }): string | undefined {
  if (!user) return scope;
  if (scope === undefined || scope === 'user') return 'user';
  throw new TacitError('invalid_input', `--user and --scope ${scope} contradict each other.`);
}

export const filterOptions = {
  kind: { type: 'string', multiple: true, commas: true, description: `Only this kind: ${KINDS.join(', ')}` },
  tag: { type: 'string', multiple: true, commas: true, description: 'Only with this tag' },
  scope: { type: 'string', description: 'Only this scope: repo, user or session' },
  user: userScopeOption,
  file: { type: 'string', value: 'path', description: 'Only about this file or folder' },
  since: { type: 'string', value: 'date', description: 'Only from this ISO date or time on' },
  until: { type: 'string', value: 'date', description: 'Only up to this ISO date or time' },
} as const satisfies Record<string, Option>;

type Filters = OptionValues<typeof filterOptions>;

export function filtersOf(options: Filters): Omit<Filters, 'user'> {
  const { kind, tag, file, since, until } = options;
  return { kind, tag, scope: scopeOf(options), file, since, until };
}

export const storeOption = {
  user: { type: 'boolean', description: "Act on the user's store, not the project's" },
} as const;

export const storeOf = ({ user }: { user?: boolean }): { scope: 'repo' | 'user' } => ({
  scope: user ? 'user' : 'repo',
});
