import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { LIBRARY } from './sandbox.js';

const DRIVER = createRequire(import.meta.url).resolve('better-sqlite3-multiple-ciphers');

/** Numbers in [0, 1) that repeat from run to run. */
export function seededRandom(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A process that saves notes through the library, and prints each id once it is acknowledged. */
export function startWriter(place, name, count) {
  const script = `
    const [library, name, count] = process.argv.slice(1);
    require(library).openMemory().then(async (memory) => {
      for (let number = 0; number < count; number++) {
        const { id } = await memory.remember({ text: 'Note ' + number + ' of ' + name });
        require('node:fs').writeSync(1, id + '\\n');
      }
      await memory.close();
    });`;
  const writer = place.start(['-e', script, LIBRARY, name, String(count)]);
  return { ...writer, started: Promise.race([once(writer.child.stdout, 'readable'), writer.done]) };
}

export const acknowledged = ({ stdout }) => stdout.split('\n').slice(0, -1);

export function databaseOf(place) {
  const { folder } = place.tacit('key');
  return join(folder, JSON.parse(readFileSync(join(folder, 'store.json'), 'utf8')).database);
}

/** A connection of the test's own to the project's database. */
export function connectTo(place) {
  const connection = new (createRequire(import.meta.url)(DRIVER))(databaseOf(place));
  connection.exec(`PRAGMA cipher = 'chacha20'; PRAGMA key = 'raw:${rawKeyOf(place)}'`);
  return connection;
}

export const rawKeyOf = (place) => place.tacit('key', 'export', '--yes').key.slice(-64);

/** A process that takes the project store's write lock and keeps it until it is killed. */
export function holdLock(place) {
  const script = `
    const [driver, file, key] = process.argv.slice(1);
    globalThis.connection = new (require(driver))(file);
    connection.exec("PRAGMA cipher = 'chacha20'; PRAGMA key = 'raw:" + key + "'; BEGIN IMMEDIATE");
    console.log('locked');
    setInterval(() => {}, 1000);`;
  const holder = place.start(['-e', script, DRIVER, databaseOf(place), rawKeyOf(place)]);
  return { ...holder, locked: once(holder.child.stdout, 'readable') };
}
