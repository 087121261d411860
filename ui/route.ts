import { addressOf, type Parameters, type Route, routeOf } from './address.js';
import { inEditor } from './host.js';
import { sharedValue } from './shared-value.js';

const route = sharedValue(routeOf('/'));

export const useRoute = (): Route => route.use();

export function go(address: string, { replace = false } = {}): void {
  route.set(routeOf(address));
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
  route.set(routeOf(first ?? fromHistory()));
  addEventListener('popstate', () => route.set(routeOf(fromHistory())));
}
