export type Parameters = Record<string, string | undefined>;

/** A view, and its parameters. In every view, `id` is the memory that is open beside it. */
export interface Route {
  path: string;
  parameters: Parameters;
}

export function routeOf(address: string): Route {
  const url = new URL(`http://app/${address.replace(/^\//, '')}`);
  const parameters: Parameters = Object.fromEntries(url.searchParams);
  const [, id] = /^\/memory\/(\w+)$/.exec(url.pathname) ?? [];
  if (id) return { path: '/', parameters: { id, correct: url.searchParams.has('correct') ? 'yes' : undefined } };
  if (url.pathname === '/new') return { path: '/', parameters: { new: 'yes' } };
  if (url.pathname === '/graph') parameters.around ??= parameters.file ?? parameters.id;
  return { path: url.pathname, parameters };
}

export function addressOf(path: string, parameters: Parameters = {}): string {
  const query = new URLSearchParams(Object.entries(parameters).filter((pair): pair is [string, string] => !!pair[1]));
  query.sort();
  return query.size ? `${path}?${query}` : path;
}
