import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { readTextIfAny, writePrivateFile } from '../../core/disk.js';
import { TacitError } from '../../core/errors.js';
import { readJsonFile, writeJsonFile } from '../../core/json-file.js';
import {
  bareSecret,
  createSlot,
  keyText,
  newKey,
  type Secrets,
  type Slot,
  type SlotPlace,
  type SlotType,
} from '../../core/keys/slots.js';
import type { Environment, Folders } from '../folders.js';
import { searchPathOf } from '../programs.js';
import type { Keychain } from './keychain.js';

export interface KeySources {
  folders: Folders;
  env: Environment;
  keyCommand: string;
}

interface Keeper {
  describe(place: SlotPlace): string;
  read(place: SlotPlace): Promise<string | undefined> | string | undefined;
  /** Returns the place, with whatever is needed to find the secret again. */
  keep(place: SlotPlace): Promise<SlotPlace | void> | void;
  remove(place: SlotPlace): Promise<unknown> | void;
}

const randomSecret = (): string => keyText(newKey());

const openKeychain = async (env: Environment): Promise<Keychain> =>
  process.platform === 'darwin'
    ? (await import('./mac-keychain.js')).macKeychain()
    : (await import('./keychain.js')).nativeKeychain(env);

function keepers({ folders, env, keyCommand }: KeySources): Record<SlotType, Keeper> {
  const fileOf = ({ id, type }: SlotPlace): string =>
    join(folders.config, 'keys', `${id}.${type === 'file' ? 'key' : 'json'}`);
  const removeFile = (place: SlotPlace): void => rmSync(fileOf(place), { force: true });
  return {
    file: {
      describe: (place) => `the key file ${fileOf(place)}`,
      read: (place) => readTextIfAny(fileOf(place))?.trim(),
      keep: (place) => writePrivateFile(fileOf(place), `${randomSecret()}\n`),
      remove: removeFile,
    },
    env: { describe: () => 'TACIT_KEY', read: () => env.TACIT_KEY?.trim(), keep() {}, remove() {} },
    // The command is kept in the config folder, with the PATH that finds it, for processes that start with a bare
    // environment. It is not kept beside the store, which may lie in a repository that others can write to.
    command: {
      describe: () => 'the key command',
      async read(place) {
        const recorded = readJsonFile<{ command: string; path?: string }>(fileOf(place));
        const command = recorded?.command ?? keyCommand;
        if (!command) return env.TACIT_KEY?.trim();
        const PATH = [searchPathOf(env), recorded?.path].filter(Boolean).join(delimiter);
        return (await import('./command.js')).runKeyCommand(command, { ...env, PATH });
      },
      keep(place) {
        if (!keyCommand)
          throw new TacitError('key_missing', 'No key command is set.', {
            hint: 'Set one with `tacit config set keyCommand`.',
          });
        writeJsonFile(fileOf(place), { command: keyCommand, path: searchPathOf(env) });
      },
      remove: removeFile,
    },
    keychain: {
      describe: ({ id }) => `the OS keychain's entry tacit/${id}`,
      read: async (place) => (await openKeychain(env)).read(place),
      keep: async (place) => (await openKeychain(env)).write(place, randomSecret()),
      remove: async (place) => (await openKeychain(env)).remove(place),
    },
  };
}

export function openSecrets(sources: KeySources): Secrets {
  const keeperOf = keepers(sources);
  const describe = (place: SlotPlace): string => keeperOf[place.type].describe(place);
  async function read(place: SlotPlace): Promise<string> {
    const secret = await keeperOf[place.type].read(place);
    if (secret) return bareSecret(secret);
    throw new TacitError(
      'key_missing',
      `The key is missing: ${describe(place)} ${place.type === 'env' ? 'is not set' : 'was not found'}.`,
    );
  }
  return {
    supplied: bareSecret(sources.env.TACIT_KEY ?? '') || undefined,
    describe,
    read,
    async create(wanted) {
      const place = (await keeperOf[wanted.type].keep(wanted)) ?? wanted;
      return { place, secret: await read(place) };
    },
    remove: async (place) => void (await keeperOf[place.type].remove(place)),
  };
}

/** A slot that needs nothing from the user: the keychain where one works, else a key file. */
export async function createLocalSlot(key: Buffer, sources: KeySources): Promise<Slot> {
  const secrets = openSecrets(sources);
  const inKeychain = sources.folders.tacitHome
    ? undefined
    : await createSlot(key, 'keychain', secrets).catch(() => undefined);
  return inKeychain ?? createSlot(key, 'file', secrets);
}

/** A project store made under the user's own key has only that slot, so that no usable key is on disk. */
export function createProjectSlot(key: Buffer, sources: KeySources): Promise<Slot> {
  const secrets = openSecrets(sources);
  if (secrets.supplied) return createSlot(key, 'env', secrets);
  return sources.keyCommand ? createSlot(key, 'command', secrets) : createLocalSlot(key, sources);
}
