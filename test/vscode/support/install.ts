import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { condaPrograms, installOnce } from '../../support/tools.js';

/** code-server is the real workbench in a browser with a real extension host. This version bundles Copilot Chat. */
const CODE_SERVER = '4.151.0';
/** The Node that code-server needs. */
const NODE = '24';

const run = (command, args, options = {}) => execFileSync(command, args, { maxBuffer: Infinity, ...options });

export function installCodeServer() {
  const prefix = dirname(condaPrograms('nodejs', NODE));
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
