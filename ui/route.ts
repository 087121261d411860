import { inEditor } from './host.js';
import { sharedValue } from './shared-value.js';

export type Parameters = Record<string, string | undefined>;

/** A view, and its parameters. In every view, `id` is the memory that is open beside it. */
export interface Route {
  path: string;
  parameters: Parameters;
}

function parse(address: string): Route {
  const url = new URL(address || '/', 'http://app');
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

const route = sharedValue(parse('/'));

export const useRoute = (): Route => route.use();

export function go(address: string, { replace = false } = {}): void {
  route.set(parse(address));
  if (inEditor) return;
  // A browser keeps addresses on disk for good, so what was searched for stays out of them.
  const { path, parameters } = route.get();
  history[replace || address === history.state ? 'replaceState' : 'pushState'](
    address,
    '',
    `#${addressOf(path, { ...parameters, q: undefined })}`,
  );
}

/** The address of this view with some parameters changed. */
export const here = (changes: Parameters): string =>
  addressOf(route.get().path, { ...route.get().parameters, ...changes });

export const update = (changes: Parameters): void => go(here(changes), { replace: true });

export function startRouting(first: string | undefined): void {
  const fromHistory = (): string => (typeof history.state === 'string' ? history.state : location.hash.slice(1));
  route.set(parse(first ?? fromHistory()));
  addEventListener('popstate', () => route.set(parse(fromHistory())));
}
