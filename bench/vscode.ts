// How long the packaged extension takes to activate, as VS Code's own "Running Extensions" view reports it.
// Usage: npm run package:vscode && npx tsx bench/vscode.ts
import { createEditor } from '../test/vscode/support/editor.js';
import { median } from './speed/timing.js';

const WINDOWS = 7;

const editor = createEditor({ TACIT_EMBEDDER: 'none' });
const times: number[] = [];
try {
  editor.box.tacit('setup', 'copilot', '--yes');
  await editor.start();
  // The list draws only the rows that fit.
  await editor.page.setViewportSize({ width: 1000, height: 2400 });
  while (times.length < WINDOWS) {
    await editor.execute('workbench.action.showRuntimeExtensions');
    const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Tacit' });
    times.push(Number(/\d+/.exec(await row.locator('.activation-time').innerText())![0]));
    await editor.execute('workbench.action.closeAllEditors');
    await editor.open();
  }
} finally {
  await editor.stop();
}
console.log(`Activation: median ${median(times)} ms, slowest ${Math.max(...times)} ms (${times.join(', ')})`);
