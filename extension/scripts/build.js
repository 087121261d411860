// Assembles the whole extension in extension/dist/: what F5 runs, and what the VSIX holds.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { tsImport } from 'tsx/esm/api';

const OUT = 'extension/dist';
const MODULES = 'extension/node_modules';
const DRIVER = 'better-sqlite3-multiple-ciphers';

function installParts() {
  const [lock, installed] = ['extension/package-lock.json', join(MODULES, '.installed-lock.json')];
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(lock))) return;
  // Without --force, npm refuses the binaries of other platforms.
  execSync('npm ci --force --include=dev --ignore-scripts --no-audit --no-fund', {
    cwd: 'extension',
    stdio: 'inherit',
  });
  cpSync(lock, installed);
}

installParts();
await import('../../scripts/build.js');
rmSync(OUT, { recursive: true, force: true });
await build({
  input: 'extension/src/extension.ts',
  platform: 'node',
  external: ['vscode'],
  // Some packages have a UMD file as `main`, which cannot be bundled.
  resolve: { mainFields: ['module', 'main'] },
  transform: { target: 'node22' },
  output: {
    dir: join(OUT, 'host'),
    format: 'cjs',
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
    dynamicImportInCjs: false,
    sourcemap: process.argv.includes('--source-maps'),
  },
});

const native = ['@napi-rs', ...['package.json', 'LICENSE', 'lib', 'prebuilds'].map((part) => join(DRIVER, part))];
const copies = [
  ['dist', 'dist'],
  ['LICENSE', 'LICENSE'],
  ['extension/README.md', 'README.md'],
  ['extension/media', 'media'],
  // Under dist/, since the packager leaves out a top-level node_modules that no dependency list accounts for.
  ...native.map((path) => [join(MODULES, path), join('dist/node_modules', path)]),
];
for (const [from, to] of copies) cpSync(from, join(OUT, to), { recursive: true });

const { manifest } = await tsImport('../manifest/manifest.ts', import.meta.url);
writeFileSync(join(OUT, 'package.json'), JSON.stringify(manifest, null, 2));
writeFileSync(join(OUT, '.vscodeignore'), 'dist/types\ndist/bytecode\n');
