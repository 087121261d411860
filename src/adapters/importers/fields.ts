import * as z from 'zod/mini';

export const maybeText = z.nullish(z.string());
export const textOrNumber = z.union([z.string(), z.number()]);
export const maybeTime = z.nullish(textOrNumber);
export const rows = z.array(z.unknown());

export const lines = (...parts: (string | null | undefined)[]): string => parts.filter(Boolean).join('\n');
