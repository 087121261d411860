import { once } from 'node:events';
import { CLI } from './sandbox.js';

/** Starts `tacit serve` on a free port in a sandbox. */
export async function serve(place, args = ['serve', '0'], more = {}) {
  const { child, done } = place.start([CLI, ...args], more);
  const failed = done.then(({ stderr }) => Promise.reject(new Error(`The server ended: ${stderr}`)));
  const [line] = await Promise.race([once(child.stdout, 'data'), failed]);
  const url = new URL(String(line).trim());
  const token = url.searchParams.get('token');
  const request = (path, init = {}) =>
    fetch(url.origin + path, { ...init, headers: { Authorization: `Bearer ${token}`, ...init.headers } });
  const post = (path, input, headers) => request(path, { method: 'POST', body: JSON.stringify(input), headers });
  return { url, token, child, done, request, post };
}
