import { KINDS } from '../../core/memory/memory.js';
import type { Option, OptionValues } from './command.js';

export const filterOptions = {
  kind: { type: 'string', multiple: true, description: `Only this kind: ${KINDS.join(', ')}` },
  tag: { type: 'string', multiple: true, description: 'Only with this tag' },
  scope: { type: 'string', description: 'Only this scope: repo, user or session' },
  file: { type: 'string', value: 'path', description: 'Only about this file or folder' },
  since: { type: 'string', value: 'date', description: 'Only from this ISO date or time on' },
  until: { type: 'string', value: 'date', description: 'Only up to this ISO date or time' },
} as const satisfies Record<string, Option>;

export function filtersOf({
  kind,
  tag,
  scope,
  file,
  since,
  until,
}: OptionValues<typeof filterOptions>): OptionValues<typeof filterOptions> {
  return { kind, tag, scope, file, since, until };
}

export const storeOption = {
  user: { type: 'boolean', description: "Act on the user's store, not the project's" },
} as const;

export const storeOf = ({ user }: { user?: boolean }): { scope: 'repo' | 'user' } => ({
  scope: user ? 'user' : 'repo',
});
