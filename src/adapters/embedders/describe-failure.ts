import { codeOf, messageOf } from '../../core/errors.js';

const LONGEST = 300;

/** `fetch` says only "fetch failed" and keeps the reason in a chain of causes. */
const rootOf = (error: unknown): unknown =>
  error instanceof Error && error.cause instanceof Error ? rootOf(error.cause) : error;

/** Why a request failed, as a short clause and without the key, which servers like to quote back. */
export function describeFailure(error: unknown, apiKey?: string): string {
  const cause = error instanceof TypeError ? rootOf(error) : error;
  const message = messageOf(cause) || (codeOf(cause) ?? 'unknown error');
  const masked = apiKey ? message.replaceAll(apiKey, '[key]') : message;
  return masked.replace(/\s+/g, ' ').trim().slice(0, LONGEST).replace(/\.$/, '');
}
