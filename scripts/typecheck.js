import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const projects = ['.', 'ui', 'extension'].filter((folder) => existsSync(`${folder}/tsconfig.json`));
for (const project of projects) {
  const { status } = spawnSync(`tsc --noEmit --project ${project}`, { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
