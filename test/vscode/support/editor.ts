// A real VS Code, driven as a user drives it, and through the driver extension where only the API can tell.
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, afterEach, vi } from 'vitest';
import { launchChromium } from '../../support/chromium.js';
import { sandbox } from '../../support/sandbox.js';
import { pathWithOnly } from '../../support/system-packages.js';
import { forward } from './driver/forward.cjs';
import { startServer } from './server.js';
import { until } from './until.js';
import { workbench } from './workbench.js';

const PATIENCE = 45_000;

/** Tries until the assertions hold. */
export const eventually = (check, timeout = PATIENCE) => vi.waitFor(check, { timeout, interval: 150 });

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.enableExperiments': false,
  'workbench.colorTheme': 'Light Modern',
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'chat.disableAIFeatures': false,
  'chat.byokUtilityModelDefault': 'mainAgent',
  // The Copilot harness does not take the scripted model.
  'chat.defaultToCopilotHarness': false,
  'chat.editor.preferCopilotHarness': false,
  'typescript.tsserver.useSyntaxServer': 'always',
  'typescript.disableAutomaticTypeAcquisition': true,
  'git.enabled': false,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
};

/** Node is not among them, as it may not be on a user's path. */
const PROGRAMS = ['git', 'sh', 'bash', 'env', 'unshare', 'dirname', 'cat', 'ps'];

/** Prepare its `box`, then `start` it. */
export function createEditor(variables = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'tacit-vscode-')));
  const box = sandbox(variables, root);
  const socketPath = join(root, 'driver.sock');
  let server, browser;

  const editor = {
    box,

    /** Runs a function in the extension host. It is sent as text, so it can use only its arguments. */
    async host(code, argument?) {
      const asking = request({ socketPath, method: 'POST', agent: false });
      const [response] = await once(asking.end(JSON.stringify({ code: String(code), argument })), 'response');
      const { value, error } = await json(response);
      if (error) throw new Error(error);
      return value;
    },

    async start({ settings = {}, trust = false } = {}) {
      box.at('editor/User').write({
        'settings.json': JSON.stringify({ ...SETTINGS, ...settings }),
        'chatLanguageModels.json': JSON.stringify([{ name: 'Scripted', vendor: 'scripted' }]),
      });
      browser = await launchChromium();
      const PATH = pathWithOnly(join(root, 'bin'), PROGRAMS);
      const env = { ...box.env, PATH, EXTENSIONS_GALLERY: '{}', DRIVER_SOCKET: socketPath };
      server = await startServer(root, env, trust ? [] : ['--disable-workspace-trust']);
      const permissions = ['clipboard-read', 'clipboard-write'];
      editor.page = await browser.newPage({ viewport: { width: 1280, height: 760 }, permissions });
      editor.page.setDefaultTimeout(PATIENCE);
      Object.assign(editor, workbench(editor));
      await editor.open();
    },

    /** The address at which the editor, in its own network, reaches a server of the test. */
    async reach(url) {
      const path = join(root, `${new URL(url).port}.sock`);
      (await forward({ path }, { port: Number(new URL(url).port), host: '127.0.0.1' })).unref();
      const listen = async ({ forward }, path) =>
        (await forward({ port: 0, host: '127.0.0.1' }, { path })).address().port;
      return `http://127.0.0.1:${await editor.host(listen, path)}`;
    },

    /** Opens a folder or a workspace in this window, or reloads it, and waits for its new extension host. */
    async open(query = `folder=${box.cwd}`) {
      const before = await editor.host(() => process.pid).catch(() => undefined);
      await editor.page.goto(`${server.url}/?${query}`);
      const ready = ({ vscode }) => vscode.extensions.getExtension('tacit-memory.tacit').isActive && process.pid;
      await until(async () => ![false, before].includes(await editor.host(ready).catch(() => false)));
    },

    /** Opens folders of the sandbox as one workspace. The browser build now and then opens one without its folders. */
    async openTogether(...paths) {
      box.at('.').write({ 'all.code-workspace': JSON.stringify({ folders: paths.map((path) => ({ path })) }) });
      await until(async () => {
        await editor.open(`workspace=${join(root, 'all.code-workspace')}`);
        return (await editor.host(({ vscode }) => vscode.workspace.workspaceFolders?.length)) === paths.length;
      });
    },

    async stop() {
      await browser?.close();
      await server?.stop();
      rmSync(root, { recursive: true, force: true, maxRetries: 10 });
    },
  };
  return editor;
}

/** One editor for a test file. */
export function editorFor(variables?) {
  const editor = createEditor(variables);
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await editor.screenshot(`failed ${task.name}`);
    await editor.tidy();
  });
  afterAll(editor.stop);
  return editor;
}
