import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

/** Where the end-to-end suites keep what they install. It outlives the checkout, so that a second run is quick. */
export function toolsFolder(name = '') {
  const folder = join(process.env.TACIT_TEST_TOOLS ?? join(homedir(), '.cache', 'tacit-test-tools'), name);
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Fills a folder once. One that an interrupted run left half done is started again. */
export function installOnce(name, install) {
  const folder = join(toolsFolder(), name);
  const marker = join(folder, '.installed');
  if (!existsSync(marker)) {
    console.log(`Installing ${name} in ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    install(folder);
    writeFileSync(marker, '');
  }
  return folder;
}

/** Installs a package of conda-forge, and returns the folder of its programs. */
export function condaPrograms(name, version, build = '*') {
  const from = ['--override-channels', '--channel', 'conda-forge', `${name}=${version}=${build}`];
  const create = (folder) => execFileSync('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, ...from]);
  return join(installOnce(`${name}-${version}`, create), 'bin');
}

/** Installs a package of npm without its scripts, and returns its `node_modules`. */
export function npmPackage(name, version) {
  const what = ['--ignore-scripts', '--no-audit', '--no-fund', `${name}@${version}`];
  const install = (folder) => execFileSync('npm', ['install', '--prefix', folder, ...what]);
  return join(installOnce(`${basename(name)}-${version}`, install), 'node_modules');
}
