import authToken from 'registry-auth-token';
import registryUrl from 'registry-auth-token/registry-url.js';
import type { Source } from './download.js';

/** Where the user's npm configuration says that a package's archive is. npm itself need not be installed. */
export function packageSource(packageName: string, archive: string): Source {
  const registry = registryUrl('');
  const auth = authToken(registry, { recursive: true });
  return {
    url: `${registry}${packageName}/-/${archive}`,
    headers: auth && { authorization: `${auth.type} ${auth.token}` },
  };
}
