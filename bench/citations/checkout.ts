import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { openMemory } from 'tacit-memory';
import type { Memory } from '../../src/index.js';
import { git } from './cases.js';

export interface Checkout {
  folder: string;
  memory: Memory;
  goTo: (commit: string) => void;
}

/** Runs some work on a throwaway clone with an empty memory, leaving the repository itself as it is. */
export async function inClone<T>(
  repository: string,
  commit: string,
  work: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  const scratch = mkdtempSync(join(tmpdir(), 'tacit-citations-'));
  const folder = join(scratch, 'clone');
  git(scratch, 'clone', '--quiet', '--shared', '--no-checkout', resolve(repository), folder);
  const goTo = (target: string): void => void git(folder, 'checkout', '--quiet', '--force', '-B', 'main', target);
  goTo(commit);
  const env = { PATH: process.env.PATH, HOME: scratch, TACIT_EMBEDDER: 'none' };
  const memory = await openMemory({ cwd: folder, home: join(scratch, 'home'), env });
  try {
    return await work({ folder, memory, goTo });
  } finally {
    await memory.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
