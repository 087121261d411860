// macOS asks for the login password whenever an entry is read by another program than the one that wrote it. Tacit runs
// on several, from each build of Node to the editor, and a hook cannot wait for an answer. So all go through one.
import { execFile } from 'node:child_process';
import { type Keychain, SERVICE, unusable } from './keychain.js';

const NOT_FOUND = 44;

export function macKeychain(program = '/usr/bin/security'): Keychain {
  const security = (args: string[], input?: string): Promise<string | undefined> =>
    new Promise((resolve, reject) => {
      const child = execFile(program, args, (error, stdout, stderr) => {
        if (!error) resolve(stdout.trim());
        else if (error.code === NOT_FOUND) resolve(undefined);
        else reject(unusable(stderr.trim().replace(/\.$/m, '') || `security ended with ${error.code ?? error.signal}`));
      });
      child.stdin?.on('error', () => undefined).end(input);
    });
  return {
    read: ({ id }) => security(['find-generic-password', '-s', SERVICE, '-a', id, '-w']),
    async write(place, secret) {
      // As input, since other users can see arguments. Ids and secrets are our own, and need no quoting.
      await security(['-i'], `add-generic-password -U -s ${SERVICE} -a ${place.id} -w ${secret}\n`);
      return place;
    },
    remove: ({ id }) => security(['delete-generic-password', '-s', SERVICE, '-a', id]),
  };
}
