import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { toolsFolder } from '../../support/tools.js';

/** code-server is the real workbench in a browser with a real extension host. This version bundles Copilot Chat. */
const CODE_SERVER = '4.139.1';
const NODE = '24';

const run = (command, args, options = {}) => execFileSync(command, args, { maxBuffer: Infinity, ...options });

/** Fills a folder once. One that an interrupted run left half done is started again. */
function installOnce(name, install) {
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

/** The prefix of the Node that code-server needs: this one if it will do, or else conda-forge's. */
function installNode() {
  if (process.versions.node.startsWith(`${NODE}.`)) return join(process.execPath, '..', '..');
  return installOnce(`node-${NODE}`, (folder) => {
    try {
      run('micromamba', ['create', '--yes', '--prefix', folder, '--channel', 'conda-forge', `nodejs=${NODE}`]);
    } catch (cause) {
      throw new Error(`The VS Code tests need Node ${NODE}. Run them with it, or install micromamba.`, { cause });
    }
  });
}

export function installCodeServer() {
  const prefix = installNode();
  const env = {
    ...process.env,
    PATH: join(prefix, 'bin') + delimiter + process.env.PATH,
    npm_config_nodedir: prefix,
    CPATH: join(prefix, 'include'),
    // Unoptimized, its SQLite compiles several times faster.
    CFLAGS: '-O0',
    CXXFLAGS: '-O0',
    JOBS: '2',
  };
  const folder = installOnce(`code-server-${CODE_SERVER}`, (folder) => {
    const npm = (within, ...args) => run('npm', args, { cwd: join(folder, within), env });
    mkdirSync(folder);
    npm('.', 'pack', '--silent', `code-server@${CODE_SERVER}`);
    run('tar', ['xzf', `code-server-${CODE_SERVER}.tgz`, '--strip-components=1'], { cwd: folder });
    for (const within of ['.', 'lib/vscode', 'lib/vscode/extensions']) {
      npm(within, 'install', '--omit=dev', '--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--no-fund');
    }
    npm('lib/vscode', 'rebuild', '@vscode/fs-copyfile', '@vscode/spdlog', '@vscode/native-watchdog', '@vscode/sqlite3');
  });
  return { node: join(prefix, 'bin', 'node'), entry: join(folder, 'out', 'node', 'entry.js') };
}
