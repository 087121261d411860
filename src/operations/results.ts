import * as z from 'zod/mini';
import { AUTHORS, type Details, KINDS, SCOPES, STATUSES } from '../core/memory/memory.js';
import { lazySchema } from '../core/validate.js';
import { standingSchema } from './standing/schema.js';

const optionalText = () => z.optional(z.string());

export const resultSchema = lazySchema(() =>
  z.object({
    id: z.string(),
    ref: z.nullable(z.string()),
    kind: z.enum(KINDS),
    scope: z.enum(SCOPES),
    status: z.enum(STATUSES),
    text: z.string(),
    title: optionalText(),
    tags: z.array(z.string()),
    files: z.array(z.string()),
    details: z.optional(z.record(z.string(), z.unknown()) as z.ZodMiniType<Details>),
    replaces: z.array(z.string()),
    time: z.string(),
    author: z.enum(AUTHORS),
    branch: optionalText(),
    commit: optionalText(),
    task: optionalText(),
    session: optionalText(),
    speaker: optionalText(),
    ...standingSchema().shape,
  }),
);

/** A memory with its standing, as every surface shows it. */
export type Result = z.output<ReturnType<typeof resultSchema>>;

/** For a correction of a shared memory: whether it goes to the team, or waits for a person to share it. */
export const correctionForTeam = lazySchema(() => z.optional(z.enum(['shared', 'proposed'])));
