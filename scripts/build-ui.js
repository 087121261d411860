import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import license from 'rollup-plugin-license';

const source = fileURLToPath(new URL('../ui', import.meta.url));
const STYLES = ['base', 'controls', 'layout', 'memory'];

/** Bundles the web app into a folder, for `tacit serve` and for the extension's webview. */
export async function buildUi(folder) {
  await build({
    input: { app: join(source, 'main.tsx') },
    platform: 'browser',
    // The helpers that it shares with the core sit in modules that also import from Node.
    external: /^node:/,
    treeshake: { moduleSideEffects: 'no-external' },
    tsconfig: join(source, 'tsconfig.json'),
    plugins: [license({ thirdParty: { output: join(folder, 'THIRD_PARTY_LICENSES.txt') } })],
    output: { dir: folder, format: 'esm', minify: true },
  });
  cpSync(join(source, 'static'), folder, { recursive: true });
  const styles = STYLES.map((name) => readFileSync(join(source, 'styles', `${name}.css`), 'utf8'));
  writeFileSync(join(folder, 'app.css'), styles.join('\n'));
}
