import { spawn } from 'node:child_process';

// The end of its input calls it off, so it cannot outlive this process.
const SCRIPT = '(sleep "$1" && { echo > "$2"; kill -9 "$3"; }) & read -r _; kill 0';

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
