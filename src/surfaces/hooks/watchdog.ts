import { spawn, spawnSync } from 'node:child_process';
import { SUPERVISED } from '../../adapters/agents/launcher-scripts.js';

// The end of its input calls it off, so it cannot outlive this process.
const SCRIPT = '(sleep "$1" && { echo > "$2"; kill -9 "$3"; }) & read -r _; kill 0';

/** A killed process cannot exit 0. The launcher does so in its place; without it, this process takes that part. */
export function ensureSupervised(payload: object): void {
  if (process.env[SUPERVISED]) return;
  spawnSync(process.execPath, process.argv.slice(1), {
    input: JSON.stringify(payload),
    env: { ...process.env, [SUPERVISED]: '1' },
    stdio: ['pipe', 'inherit', 'ignore'],
  });
  process.exit(0);
}

/**
 * Writes the note and kills this process, unless the returned function is called in time. It takes a second process,
 * since a call that is stuck in native code stops both timers and `process.exit`.
 */
export function startWatchdog(milliseconds: number, note: string): () => void {
  const args = ['-c', SCRIPT, 'tacit-watchdog', String(milliseconds / 1000), note, String(process.pid)];
  // Detached, so that `kill 0` reaches only its own group.
  const child = spawn('/bin/sh', args, { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  child.on('error', () => undefined);
  return () => void child.stdin.destroy();
}
