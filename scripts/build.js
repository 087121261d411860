// Bundles the command and the library into dist/. CommonJS in small chunks, because start-up time is most of a
// hook's cost and Node loads CommonJS faster than ES modules.
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'rolldown';
import license from 'rollup-plugin-license';
import { buildUi } from './build-ui.js';

const OWN = '?own';

/** Gives our code a zod of its own. Shared with the MCP SDK, all of zod would load for every command. */
const ownZod = {
  name: 'own-zod',
  async resolveId(source, importer = '') {
    if (!importer.endsWith(OWN) && !(source.startsWith('zod') && !importer.includes('node_modules'))) return null;
    const { id } = await this.resolve(source, importer.replace(OWN, ''));
    return { id: id + OWN, moduleSideEffects: false };
  },
  load: (id) => (id.endsWith(OWN) ? readFileSync(id.replace(OWN, ''), 'utf8') : null),
};

const GETTER =
  /^Object\.defineProperty\(exports, (["'][\w$]+["']), \{\s*enumerable: true,\s*get: function\s*\(\) \{\s*return ([\w$]+);\s*\}\s*\}\);$/gm;

/** Chunks export through getters, which V8 does not inline. For what cannot change, a plain property nearly halves a search. */
const plainExports = {
  name: 'plain-exports',
  renderChunk(code) {
    const fixed = this.parse(code).body.flatMap((node) => {
      if (node.type === 'FunctionDeclaration') return [node.id.name];
      return node.kind === 'const' ? node.declarations.map(({ id }) => id.name) : [];
    });
    return code.replace(GETTER, (getter, key, name) => (fixed.includes(name) ? `exports[${key}] = ${name};` : getter));
  },
};

// The VSIX runs the same bundle on the editor's own Node.
const common = { platform: 'node', transform: { target: 'node22' } };
const output = { dir: 'dist', format: 'cjs', entryFileNames: '[name].cjs', comments: false, charset: 'ascii' };

rmSync('dist', { recursive: true, force: true });
await build({ ...common, input: { cli: 'src/surfaces/cli/boot.ts' }, output });
await build({
  ...common,
  input: { main: 'src/surfaces/cli/main.ts', index: 'src/index.ts', editor: 'src/surfaces/editor/main.ts' },
  external: ['better-sqlite3-multiple-ciphers', '@napi-rs/keyring'],
  // Some packages have a UMD file as `main`, which cannot be bundled.
  resolve: { mainFields: ['module', 'main'] },
  plugins: [ownZod, plainExports, license({ thirdParty: { output: 'dist/THIRD_PARTY_LICENSES.txt' } })],
  output: {
    ...output,
    chunkFileNames: '[name]-[hash].cjs',
    dynamicImportInCjs: false,
    // Names stay, so that a stack trace can be read.
    minify: { mangle: false, compress: false, codegen: { removeWhitespace: true } },
  },
});
await buildUi('dist/ui');
