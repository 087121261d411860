import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const findOnPath = (...names) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

/** Makes a folder to use as the whole of `PATH`, with those of the programs that this machine has. */
export function pathWithOnly(folder, names) {
  mkdirSync(folder);
  for (const name of names) if (findOnPath(name)) symlinkSync(findOnPath(name), join(folder, name));
  return folder;
}

/** Installs Debian packages. Without root it says what to install. */
export function installPackages(...packages) {
  if (process.getuid?.() !== 0) throw new Error(`These tests need ${packages.join(' and ')}. Install them first.`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // `apt-get update` does not wait for another's lock, and two suites may start together.
  const apt = (...args) =>
    execFileSync('flock', ['/run/lock/tacit-apt', 'apt-get', '-o', 'DPkg::Lock::Timeout=300', ...args], {
      env,
      maxBuffer: Infinity,
    });
  apt('update');
  apt('install', '--yes', '--no-install-recommends', ...packages);
}
