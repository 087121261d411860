export async function askGit(cwd: string, args: string[], timeout = 10_000): Promise<{ code: number; out: string }> {
  const { spawnSync } = await import('node:child_process');
  const done = spawnSync('git', args, { cwd, timeout, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return { code: done.status ?? -1, out: done.stdout };
}
