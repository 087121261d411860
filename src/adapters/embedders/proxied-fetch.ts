/** Plain HTTP is never proxied, since the proxy could read it. */
function proxyFor({ protocol, hostname, host }: URL): string | undefined {
  const { env } = process;
  const exempt = (env.no_proxy ?? env.NO_PROXY ?? '').toLowerCase().match(/[^\s,]+/g) ?? [];
  const covers = (entry: string): boolean =>
    entry === '*' || [hostname, host].some((name) => `.${name}`.endsWith(entry.replace(/^\*?\.?/, '.')));
  return protocol === 'https:' && !exempt.some(covers) ? env.https_proxy || env.HTTPS_PROXY : undefined;
}

/** Node's `fetch` ignores `HTTPS_PROXY`, and undici's own reader of that variable prints a warning. */
export async function proxiedFetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const proxy = proxyFor(new URL(url instanceof Request ? url.url : url));
  if (!proxy) return fetch(url, init);
  const undici = await import('undici');
  const dispatcher = new undici.ProxyAgent(proxy.includes('://') ? proxy : `http://${proxy}`);
  const proxied = { ...init, dispatcher };
  return (undici.fetch as unknown as typeof fetch)(url, proxied);
}
