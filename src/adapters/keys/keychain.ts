import { existsSync } from 'node:fs';
import type { AsyncEntry } from '@napi-rs/keyring';
import { messageOf, TacitError } from '../../core/errors.js';
import type { SlotPlace } from '../../core/keys/slots.js';
import type { Environment } from '../folders.js';

export interface Keychain {
  read(place: SlotPlace): Promise<string | undefined>;
  /** Returns the place, with whatever is needed to find the secret again. */
  write(place: SlotPlace, secret: string): Promise<SlotPlace>;
  remove(place: SlotPlace): Promise<unknown>;
}

export const SERVICE = 'tacit';

export const unusable = (cause: unknown): TacitError =>
  new TacitError('key_missing', `The OS keychain cannot be used: ${messageOf(cause).split('\n', 1)[0]}.`, { cause });

const socketExists = (bus: string): boolean => {
  const path = /^unix:path=([^,;]+)/.exec(bus)?.[1];
  return path ? existsSync(decodeURIComponent(path)) : /^unix:abstract=[^;]+$/.test(bus);
};

/** Agents start servers without the session's D-Bus address, so the one recorded in the slot and the usual one stand in. */
function findBus(place: SlotPlace, env: Environment): string | undefined {
  if (env.DBUS_SESSION_BUS_ADDRESS) return env.DBUS_SESSION_BUS_ADDRESS;
  const usual = `unix:path=${env.XDG_RUNTIME_DIR ?? `/run/user/${process.getuid?.()}`}/bus`;
  return [place.bus, usual].find((bus) => bus && !bus.includes(';') && socketExists(bus));
}

/** The Secret Service, or Windows' Credential Manager. A call that has begun cannot be cancelled. */
export function nativeKeychain(env: Environment): Keychain {
  async function withEntry<T>(place: SlotPlace, use: (entry: AsyncEntry, bus?: string) => Promise<T>): Promise<T> {
    try {
      const bus = process.platform === 'linux' ? findBus(place, env) : undefined;
      if (process.platform === 'linux' && !bus) throw new Error('there is no D-Bus session');
      if (bus) process.env.DBUS_SESSION_BUS_ADDRESS = bus;
      const { AsyncEntry } = await import('@napi-rs/keyring');
      // Left to choose, the library falls back to the kernel's keyring, which a reboot empties.
      return await use(new AsyncEntry(SERVICE, place.id, { linux: { store: 'secret-service' } }), bus);
    } catch (cause) {
      throw unusable(cause);
    }
  }
  return {
    read: (place) => withEntry(place, async (entry) => (await entry.getPassword()) ?? undefined),
    write: (place, secret) =>
      withEntry(place, (entry, bus) => entry.setPassword(secret).then(() => ({ ...place, bus }))),
    remove: (place) => withEntry(place, (entry) => entry.deleteCredential()),
  };
}
