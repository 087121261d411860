import { setTimeout as sleep } from 'node:timers/promises';
import { TryLater } from '../../core/jobs/try-later.js';
import { describeFailure } from './describe-failure.js';
import { proxiedFetch } from './proxied-fetch.js';
import { retryAfterMs } from './retry-after.js';

export interface EndpointOptions {
  url: string;
  model: string;
  apiKey?: string;
  timeoutMs: number;
}

export function withPath(base: string, path: string): URL {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/$/, '')}/${path}`;
  return url;
}

/** The text of the answer. A server that asks for a pause gets it, as long as that fits in the timeout. */
export async function postJson(
  url: URL,
  body: object,
  { apiKey, timeoutMs, sender, signal: closing }: EndpointOptions & { sender: string; signal: AbortSignal },
): Promise<string> {
  const [deadline, timeout] = [Date.now() + timeoutMs, AbortSignal.timeout(timeoutMs)];
  const signal = AbortSignal.any([timeout, closing]);
  let waitMs: number | undefined;
  try {
    for (;;) {
      const response = await proxiedFetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
        body: JSON.stringify(body),
        // Memories go to the address that the user named and nowhere else.
        redirect: 'error',
        signal,
      });
      const text = await response.text();
      if (response.ok) return text;
      waitMs = retryAfterMs(response.headers);
      if (!waitMs || Date.now() + waitMs >= deadline) throw new Error(`HTTP ${response.status} ${text}`);
      await sleep(waitMs, undefined, { signal });
    }
  } catch (error) {
    const reason = timeout.aborted ? `no answer within ${timeoutMs} ms` : describeFailure(error, apiKey);
    const hint = 'Check that it is running, and the settings `embedderUrl` and `embedderModel`.';
    throw new TryLater(`${sender} failed: ${reason}.`, { hint, waitMs });
  }
}
