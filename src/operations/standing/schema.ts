import * as z from 'zod/mini';

const build = () =>
  z.object({
    citations: z.array(
      z.object({
        path: z.string(),
        start: z.optional(z.int()),
        end: z.optional(z.int()),
        state: z.enum(['valid', 'changed', 'gone']),
        diff: z.optional(z.string()),
      }),
    ),
    pinned: z.boolean(),
    /** The ids of the memories that directly replace it. */
    replacedBy: z.array(z.string()),
    /** Short phrases on how far it can be trusted, such as "unverified". */
    labels: z.array(z.string()),
  });

export const standingSchema: typeof build = build;
