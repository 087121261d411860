// The parts of the workbench that the tests touch.
import { setTimeout } from 'node:timers/promises';
import { until } from './until.js';

export function workbench({ page, host }) {
  const input = page.locator('.quick-input-widget');
  const execute = (...command) => host(({ vscode }, command) => vscode.commands.executeCommand(...command), command);
  const parts = {
    execute,
    status: page.locator('[id="tacit-memory.tacit.status"]'),
    dialog: page.locator('.monaco-dialog-box'),
    webApp: page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),
    choice: (text) => input.locator('.monaco-list-row', { hasText: text }).first(),
    choices: () => input.locator('.monaco-list-row').allInnerTexts(),
    titled: (title) => input.locator('.quick-input-title', { hasText: title }).waitFor(),
    notice: (text) => page.locator('.notification-toast', { hasText: text }),
    row: (name) => page.getByRole('treeitem', { name }),

    /** Starts a command that will wait for the user. */
    run: (...command) => host(({ vscode }, command) => void vscode.commands.executeCommand(...command), command),

    async type(title, text) {
      await parts.titled(title);
      await input.locator('input[type=text], input[type=password]').fill(text);
    },

    async enter(title, text) {
      await parts.type(title, text);
      await page.keyboard.press('Enter');
    },

    press: (within, name) => within.getByRole('button', { name }).click(),

    /** A menu ignores a click that comes too soon after it has opened. */
    async menuItem(name) {
      await page.getByRole('menuitem', { name }).hover();
      await page.keyboard.press('Enter');
    },

    async trust() {
      await execute('workbench.trust.manage');
      await page
        .getByRole('button', { name: /^Trust\b/ })
        .first()
        .click();
      await until(() => host(({ vscode }) => vscode.workspace.isTrusted).catch(() => false));
    },

    setting: (name) => host(({ vscode }, name) => vscode.workspace.getConfiguration().get(name), name),

    configure: (name, value, target = 'Global') =>
      host(
        ({ vscode }, { name, value, target }) =>
          vscode.workspace.getConfiguration().update(name, value, vscode.ConfigurationTarget[target]),
        { name, value, target },
      ),

    /** Opens a file, and selects whole lines of it. */
    show: (path, [first, last] = [1, 0]) =>
      host(
        async ({ vscode }, { path, first, last }) => {
          const selection = new vscode.Range(first - 1, 0, last, 0);
          await vscode.window.showTextDocument(vscode.Uri.file(path), { selection });
        },
        { path, first, last },
      ),

    activeDocument: () =>
      host(({ vscode }) => {
        const { document, selection } = vscode.window.activeTextEditor ?? {};
        return document && { path: document.uri.path, text: document.getText(), line: selection.start.line + 1 };
      }),

    /** How many code lenses the active document has. */
    lenses: () =>
      host(async ({ vscode }) => {
        const { uri } = vscode.window.activeTextEditor.document;
        return (await vscode.commands.executeCommand('vscode.executeCodeLensProvider', uri)).length;
      }),

    /** Calls a tool as another extension would. */
    tool: (name, input) =>
      host(
        async ({ vscode }, { name, input }) => {
          const [text, json] = (await vscode.lm.invokeTool(name, { input })).content;
          return { text: text.value, data: json && JSON.parse(Buffer.from(json.data).toString()) };
        },
        { name, input },
      ),

    /** A fresh profile has the bundled Copilot Chat turned off, until its models are managed. */
    async enableCopilot() {
      await parts.run('workbench.action.chat.manage');
      await until(() => host(({ vscode }) => vscode.extensions.getExtension('github.copilot-chat')?.isActive));
      await page.getByText('Add Models').first().waitFor();
      await page.keyboard.press('Escape');
      await execute('workbench.action.closeAllEditors');
    },

    /** Pictures go to .cache/screenshots/, for a person to look at. */
    screenshot: (name) => page.screenshot({ path: `.cache/screenshots/${name.replace(/\W+/g, '-')}.png` }),

    async inBothThemes(name) {
      for (const [theme, marker] of [
        ['Dark', 'vs-dark'],
        ['Light', 'vs'],
      ]) {
        await parts.configure('workbench.colorTheme', `${theme} Modern`);
        await page.locator(`.monaco-workbench.${marker}`).waitFor();
        await parts.screenshot(`${name} ${theme.toLowerCase()}`);
      }
    },

    script: (...steps) => host(({ model }, steps) => void model.script.push(...steps), steps),
    requests: () => host(({ model }) => model.requests),
    newChat: () => execute('workbench.action.chat.newChat'),

    /** Sends a chat message, and returns its finished response. */
    async chat(query) {
      await host(async ({ vscode }, query) => {
        await vscode.commands.executeCommand('workbench.action.chat.open', { query, blockOnResponse: true });
      }, query);
      return page.locator('.interactive-response').last();
    },

    /** The editor shows at most three notifications in 800 ms, and nothing tells when that time is over. */
    allowNotices: () => setTimeout(850),

    async tidy() {
      if (await parts.dialog.isVisible()) await page.keyboard.press('Escape');
      await execute('workbench.action.closeQuickOpen');
      await execute('notifications.clearAll');
      await parts.allowNotices();
    },
  };
  return parts;
}
