// A code-server with the packaged extension and the driver installed.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath, installPackages } from '../../support/system-packages.js';
import { forward } from './driver/forward.cjs';
import { installCodeServer } from './install.js';
import { VSIX } from './package.js';
import { until } from './until.js';

/** Where the system allows, the editor gets a network of its own, so that Copilot's code cannot try outside hosts. */
function isolation() {
  if (spawnSync('unshare', ['--net', 'true']).status !== 0) return [];
  if (!findOnPath('ip')) installPackages('iproute2');
  return ['unshare', '--net', 'sh', '-c', `${findOnPath('ip')} link set lo up && exec "$@"`, 'sh'];
}

export async function startServer(root, env, flags) {
  const { node, entry } = installCodeServer();
  const [extensions, socket] = [join(root, 'extensions'), join(root, 'server.sock')];
  const base = [entry, '--user-data-dir', join(root, 'editor'), '--extensions-dir', extensions];
  // The editor lists the folders that it finds only while it has no list yet.
  cpSync(join(import.meta.dirname, 'driver'), join(extensions, 'test.driver-0.0.1'), { recursive: true });
  execFileSync(node, [...base, '--install-extension', VSIX], { env });

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const [command, ...args] = [...isolation(), node, ...base, '--socket', socket, '--auth', 'none', ...quiet, ...flags];
  const log = openSync(join(root, 'server.log'), 'a');
  const server = spawn(command, args, { env, detached: true, stdio: ['ignore', log, log] });
  const exited = once(server, 'exit');
  const bridge = await forward({ port: 0, host: '127.0.0.1' }, { path: socket });
  const stop = async () => {
    bridge.close();
    process.kill(-server.pid, 'SIGKILL');
    await exited;
  };
  await until(() => existsSync(socket)).catch(async (error) => (await stop(), Promise.reject(error)));
  return { url: `http://127.0.0.1:${bridge.address().port}`, stop };
}
