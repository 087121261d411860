import { existsSync } from 'node:fs';
import type { AsyncEntry } from '@napi-rs/keyring';
import { messageOf, TacitError } from '../../core/errors.js';
import type { SlotPlace } from '../../core/keys/slots.js';
import type { Environment } from '../folders.js';

/** Long enough for a person to answer the keychain's unlock dialog. */
const TIMEOUT = 60_000;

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

export async function useKeychain<T>(
  place: SlotPlace,
  env: Environment,
  use: (entry: AsyncEntry, signal: AbortSignal, bus: string | undefined) => Promise<T>,
): Promise<T> {
  try {
    const bus = process.platform === 'linux' ? findBus(place, env) : undefined;
    if (process.platform === 'linux' && !bus) throw new Error('there is no D-Bus session');
    if (bus) process.env.DBUS_SESSION_BUS_ADDRESS = bus;
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Left to choose, the library falls back to the kernel's keyring, which a reboot empties.
    const entry = new AsyncEntry('tacit', place.id, { linux: { store: 'secret-service' } });
    return await use(entry, AbortSignal.timeout(TIMEOUT), bus);
  } catch (cause) {
    throw new TacitError('key_missing', `The OS keychain cannot be used: ${messageOf(cause).split('\n', 1)[0]}.`, {
      cause,
    });
  }
}
