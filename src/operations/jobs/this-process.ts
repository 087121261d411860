import { hostname } from 'node:os';
import { codeOf } from '../../core/errors.js';
import type { Runner } from '../../core/jobs/queue.js';

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

export const thisProcess = (): Runner => ({ host: hostname(), pid: process.pid, isAlive });
