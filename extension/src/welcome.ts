// What happens when a window opens.
import * as vscode from 'vscode';
import { connect, offerInstructions, PROMISE, registerInstall } from './commands/setup.js';
import { hooksAreAvailable } from './connection.js';
import { allFolders } from './folders.js';
import { keptOnThisMachine } from './machine-state.js';
import { inform } from './prompts.js';
import { run } from './run.js';
import type { Tacit } from './tacit.js';

/** Asks once. After that, the status bar and the sidebar offer it. */
async function offerSetup(tacit: Tacit): Promise<void> {
  const asked = keptOnThisMachine<boolean>(tacit.context.globalState, 'asked');
  if (!tacit.connection.agreed && !asked.get()) {
    const means = hooksAreAvailable() ? 'Copilot hooks and git hooks' : 'git hooks';
    inform(`Give Copilot Chat a memory? ${PROMISE} It adds ${means}, and downloads a small search model.`, {
      'Turn On': () => connect(tacit),
      'Not Now': () => undefined,
    });
  }
  await asked.set(true);
}

async function offerHooks({ context, connection }: Tacit): Promise<void> {
  const offered = keptOnThisMachine<boolean>(context.globalState, 'offeredHooks');
  if (!connection.agreedWithoutHooks.get() || !hooksAreAvailable() || offered.get()) return;
  await offered.set(true);
  inform('Chat hooks are available now. With them, Tacit recalls and captures by itself.', {
    'Set Up': () => run('setup'),
  });
}

export async function welcome(tacit: Tacit): Promise<void> {
  const { context, connection, engine, monitor } = tacit;
  if (!vscode.workspace.isTrusted) return;
  await registerInstall(tacit);
  await offerSetup(tacit);
  await offerHooks(tacit);
  const offered = keptOnThisMachine(context.workspaceState, 'offeredInstructions').get();
  if (connection.agreed && !hooksAreAvailable() && !offered) offerInstructions(tacit);
  for (const folder of allFolders())
    if (monitor.stateOf(folder).pulse?.project) await engine.call(folder, 'refreshInstructions', {});
}
