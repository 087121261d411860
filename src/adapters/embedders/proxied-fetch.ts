import type { ProxyAgent } from 'undici';
import type { Environment } from '../folders.js';

/** An agent keeps its tunnels open, so a new one for each request would pile them up. */
const agents = new Map<string, ProxyAgent>();

/** Plain HTTP is never proxied, since the proxy could read it. */
export function proxyFor({ protocol, hostname, port }: URL, env: Environment): string | undefined {
  const exempt = (env.no_proxy || env.NO_PROXY || '').toLowerCase().match(/[^\s,]+/g) ?? [];
  const names = [`.${hostname}`, `.${hostname}:${port || 443}`];
  const covers = (entry: string): boolean =>
    entry === '*' || names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, '.')));
  return protocol === 'https:' && !exempt.some(covers) ? env.https_proxy || env.HTTPS_PROXY : undefined;
}

/** Node's `fetch` ignores `HTTPS_PROXY` unless the whole process is told to follow it. */
export async function proxiedFetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const proxy = proxyFor(new URL(url instanceof Request ? url.url : url), process.env);
  if (!proxy) return fetch(url, init);
  const undici = await import('undici');
  if (!agents.has(proxy)) agents.set(proxy, new undici.ProxyAgent(proxy.includes('://') ? proxy : `http://${proxy}`));
  const proxied = { ...init, dispatcher: agents.get(proxy) };
  return (undici.fetch as unknown as typeof fetch)(url, proxied);
}
