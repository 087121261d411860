// Builds tacit.vsix.
import { resolve } from 'node:path';

await import('./build.js');
// Not a static import, since the build is what installs it.
const { createVSIX } = await import('@vscode/vsce');
await createVSIX({
  cwd: resolve('extension/dist'),
  packagePath: resolve('tacit.vsix'),
  dependencies: false,
  allowMissingRepository: true,
});
