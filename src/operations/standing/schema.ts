import * as z from 'zod/mini';
import { CONCERNS } from '../../core/standing/standing.js';
import { lazySchema } from '../../core/validate.js';

export const standingSchema = lazySchema(() =>
  z.object({
    /** Each place is where the code is now or, if it is gone, where it was. */
    citations: z.array(
      z.object({
        path: z.string(),
        start: z.int(),
        end: z.int(),
        state: z.enum(['valid', 'changed', 'gone']),
        symbol: z.optional(z.string()),
        wholeFile: z.optional(z.boolean()),
        /** Cited because the text names it. */
        auto: z.optional(z.boolean()),
        movedFrom: z.optional(z.string()),
        diff: z.optional(z.string()),
      }),
    ),
    pinned: z.boolean(),
    /** The ids of the memories that directly replace it. */
    replacedBy: z.array(z.string()),
    /** Other corrections of a memory that it corrects. */
    conflictsWith: z.array(z.string()),
    /** A later memory that seems to contradict it. */
    possiblyReplacedBy: z.optional(z.string()),
    /** The branch that it comes from, while that work is neither checked out nor merged. */
    unmerged: z.optional(z.string()),
    votes: z.object({ up: z.int(), down: z.int() }),
    /** Why it is in the review queue, if it is. */
    concerns: z.array(z.enum(CONCERNS)),
    /** Short phrases on how far it can be trusted, such as "unverified". */
    labels: z.array(z.string()),
  }),
);
