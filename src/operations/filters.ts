import * as z from 'zod/mini';
import { LIMITS } from '../core/limits.js';
import { KINDS, SCOPES } from '../core/memory/memory.js';
import { normalizeTag } from '../core/memory/tags.js';
import type { Filters } from '../core/search/filters.js';
import { isoTime } from '../core/validate.js';
import { projectPath } from './workspace/paths.js';
import type { Workspace } from './workspace/workspace.js';

const oneOrMore = <Item extends z.ZodMiniType>(item: Item, error?: string) =>
  z.optional(z.union([item, z.array(item).check(z.maxLength(LIMITS.tags))], { error }));

/** A date without a time stands for its last moment. */
const throughTheDay = (time: string): string => time.trim().replace(/^\d{4}-\d\d-\d\d$/, '$&T23:59:59.999');

export const filterFields = {
  kind: oneOrMore(z.enum(KINDS), `expected one of ${KINDS.join(', ')}`),
  tag: oneOrMore(z.string()),
  scope: z.optional(z.enum(SCOPES)),
  file: z.optional(z.string()),
  since: z.optional(isoTime),
  until: z.optional(z.pipe(z.string().check(z.overwrite(throughTheDay)), isoTime)),
};

export type FilterInput = z.output<z.ZodMiniObject<typeof filterFields>>;

export function toFilters(workspace: Workspace, { kind, tag, scope, file, since, until }: FilterInput): Filters {
  return {
    kinds: kind && [kind].flat(),
    tags: [tag ?? []].flat().map(normalizeTag),
    scope,
    file: file && projectPath(workspace, file),
    since,
    until,
    session: workspace.caller.session,
  };
}
