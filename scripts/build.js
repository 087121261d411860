// Bundles the command and the library into dist/. CommonJS in small chunks, because start-up time is most of a
// hook's cost and Node loads CommonJS faster than ES modules.
import { rmSync } from 'node:fs';
import { build } from 'rolldown';
import license from 'rollup-plugin-license';

const entries = { cli: 'src/surfaces/cli/main.ts', index: 'src/index.ts' };

rmSync('dist', { recursive: true, force: true });
await build({
  input: entries,
  platform: 'node',
  external: ['better-sqlite3-multiple-ciphers', '@napi-rs/keyring'],
  // Some packages have a UMD file as `main`, which cannot be bundled.
  resolve: { mainFields: ['module', 'main'] },
  transform: { target: 'node20' },
  plugins: [license({ thirdParty: { output: 'dist/THIRD_PARTY_LICENSES.txt' } })],
  output: {
    dir: 'dist',
    format: 'cjs',
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
    dynamicImportInCjs: false,
  },
});
