import * as z from 'zod/mini';

/** The input field of an operation that acts on one whole store. */
export const storeChoice = { scope: z._default(z.enum(['repo', 'user']), 'repo') };
