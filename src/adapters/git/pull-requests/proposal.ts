import * as z from 'zod/mini';
import type { PullRequest } from '../../../core/history/commit.js';

/** A pull request, with those of its commits that are known. */
export type Proposal = { pullRequest: PullRequest; shas: string[] };

const BODY_CHARACTERS = 65_536;

export const sha = z.catch(z.optional(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))), undefined);
export const wording = { title: z.string(), body: z.nullish(z.string()) };

export function proposal(
  number: number,
  title: string,
  body: string | null | undefined,
  shas: (string | undefined)[],
): Proposal {
  const pullRequest = { number, title, body: (body ?? '').slice(0, BODY_CHARACTERS) };
  return { pullRequest, shas: shas.filter((value) => value !== undefined) };
}
