// Small dialogues. One that is dismissed throws a CancellationError, which ends its command quietly.
import * as vscode from 'vscode';
import { explain } from '../../src/core/errors.js';
import type { CallOptions } from './engine.js';
import { messageText } from './escape.js';

async function answered<Answer>(question: Thenable<Answer | undefined>): Promise<Answer> {
  const answer = await question;
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export const pick = <Item extends vscode.QuickPickItem>(
  items: Item[] | Promise<Item[]>,
  options: vscode.QuickPickOptions,
): Promise<Item> => answered(vscode.window.showQuickPick(items, { matchOnDescription: true, ...options }));

export const enter = (options: vscode.InputBoxOptions): Promise<string> =>
  answered(vscode.window.showInputBox({ ignoreFocusOut: true, ...options }));

export const required = (value: string): string | undefined => (value.trim() ? undefined : 'Type something first.');

export const confirm = (message: string, detail: string, ...choices: string[]): Promise<string> =>
  answered(vscode.window.showWarningMessage(message, { modal: true, detail }, ...choices));

/** A quick pick whose items follow what is typed. An answer that a later keystroke has overtaken is dropped. */
export function pickAsYouType<Item extends vscode.QuickPickItem>(
  options: Pick<vscode.QuickPick<Item>, 'title' | 'placeholder'>,
  itemsFor: (typed: string) => Promise<Item[]> | Item[],
): Promise<Item> {
  const picker = Object.assign(vscode.window.createQuickPick<Item>(), options, { ignoreFocusOut: true });
  return new Promise<Item>((resolve, reject) => {
    let accepted = false;
    const accept = (): void => {
      accepted = picker.busy;
      // After a quick Enter, the active item is still one of those that the typing has replaced.
      const chosen = picker.activeItems.find((item) => picker.items.includes(item)) ?? picker.items[0];
      if (!picker.busy && chosen) resolve(chosen);
    };
    const follow = async (): Promise<void> => {
      if (picker.busy) return;
      picker.busy = true;
      let [typed, items] = [picker.value, await itemsFor(picker.value)];
      while (typed !== picker.value) [typed, items] = [picker.value, await itemsFor(picker.value)];
      picker.items = items.map((item) => ({ ...item, alwaysShow: true }));
      picker.busy = false;
      if (accepted) accept();
    };
    picker.onDidChangeValue(() => follow().catch(reject));
    picker.onDidAccept(accept);
    picker.onDidHide(() => reject(new vscode.CancellationError()));
    picker.show();
    follow().catch(reject);
  }).finally(() => void picker.dispose());
}

/** Buttons by their labels. */
export type Actions = Record<string, () => unknown>;

function notify(show: typeof vscode.window.showInformationMessage, message: string, actions: Actions): void {
  const act = (chosen?: string): unknown => chosen && actions[chosen]!();
  void reportingErrors(async () => act(await show(messageText(message), ...Object.keys(actions))));
}

export const inform = (message: string, actions: Actions = {}): void =>
  notify(vscode.window.showInformationMessage, message, actions);

export const warn = (message: string, actions: Actions = {}): void =>
  notify(vscode.window.showWarningMessage, message, actions);

export async function reportingErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) void vscode.window.showErrorMessage(messageText(explain(error)));
  }
}

export function withProgress<Output>(title: string, work: (options: CallOptions) => Promise<Output>): Thenable<Output> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, (bar) =>
    work({
      onProgress: ({ label, done, total }) =>
        bar.report({ message: `${messageText(label)} (${total ? `${Math.floor((100 * done) / total)}%` : done})` }),
    }),
  );
}
