import { derivedId } from '../../core/memory/ids.js';
import { tryGit } from '../git/run.js';

/** The SSH and HTTPS forms of one remote come out the same. */
export const normalizeRemote = (url: string): string =>
  url
    .replace(/^[a-z+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d+)?/i, '$1')
    .replace(/^(?:[^/@]+@)?([^/:]{2,}):/, '$1/')
    .replace(/(\.git)?\/*$/, '');

/** A hash of a clone's `origin`, or else of its first remote. */
export async function remoteOf(commonDir: string): Promise<string | undefined> {
  const { stdout } = await tryGit(commonDir, [
    'config',
    '--file',
    'config',
    '--get-regexp',
    String.raw`^remote\..*\.url$`,
  ]);
  const lines = stdout.split('\n');
  const url = (lines.find((line) => line.startsWith('remote.origin.url ')) ?? lines[0]!).replace(/^\S* ?/, '');
  return url ? derivedId('remote', normalizeRemote(url)) : undefined;
}
