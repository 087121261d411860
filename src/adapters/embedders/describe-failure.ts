import { codeOf, messageOf } from '../../core/errors.js';

const LONGEST = 300;

/** Why a request failed, on one short line and without the key, which servers like to quote back. */
export function describeFailure(error: unknown, apiKey?: string): string {
  // `fetch` says only "fetch failed" and keeps the reason in the cause.
  const cause = error instanceof TypeError ? (error.cause ?? error) : error;
  const message = messageOf(cause) || (codeOf(cause) ?? 'unknown error');
  return (apiKey ? message.replaceAll(apiKey, '[key]') : message).replace(/\s+/g, ' ').trim().slice(0, LONGEST);
}
