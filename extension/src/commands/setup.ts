import { delimiter, dirname } from 'node:path';
import * as vscode from 'vscode';
import { TacitError } from '../../../src/core/errors.js';
import { countMemories } from '../../../src/core/render/text.js';
import type { Finding } from '../../../src/operations/admin/findings.js';
import type { OutputOf } from '../../../src/operations/registry.js';
import { hooksAreAvailable } from '../connection.js';
import type { Folder } from '../engine.js';
import { allFolders, chooseFolder, likelyFolder } from '../folders.js';
import { keptOnThisMachine } from '../machine-state.js';
import { confirm, inform, warn, withProgress } from '../prompts.js';
import { run } from '../run.js';
import type { Tacit } from '../tacit.js';

export const PROMISE =
  'Tacit keeps your chats and commit history encrypted on this machine, and recalls what is relevant.';

/** No MCP server is registered, since the extension offers the same tools itself. */
const hooksOnly = ({ connection }: Tacit) => ({
  clients: ['copilot' as const],
  install: connection.install,
  mcp: false,
});

/** Setup reports a failed step as a finding, and goes on. */
function failureAmong(findings: Finding[]): TacitError {
  const { detail = 'The hooks could not be changed.', hint } = findings.find(({ state }) => state === 'failed') ?? {};
  return new TacitError('unavailable', detail, { hint });
}

function reportSetup({ engine }: Tacit, folder: Folder, { findings, locked }: OutputOf<'setup'>): void {
  for (const { state, detail, hint = '' } of findings) if (state !== 'ok') warn(`${detail} ${hint}`);
  for (const scope of locked) {
    const addKey = (): unknown => engine.call(folder, 'moveKey', { scope, to: 'local', keep: true });
    const store = scope === 'repo' ? "this project's memory" : 'your own memory';
    warn(`Hooks cannot get the key to ${store}. A copy in the keychain or a private file would let them.`, {
      'Add a Copy': addKey,
    });
  }
}

/** The extension's folder changes with every update. Terminals get the `tacit` command, which messages refer to. */
export async function registerInstall({ context, connection, engine }: Tacit): Promise<void> {
  const { launcher } = await engine.call(null, 'registerInstall', { install: connection.install });
  if (!launcher) return;
  context.environmentVariableCollection.description = 'Adds the `tacit` command';
  context.environmentVariableCollection.append('PATH', delimiter + dirname(launcher));
}

/** Takes in the history, adds the git hooks and fetches the search model. */
async function prepare(tacit: Tacit, folder: Folder): Promise<void> {
  const input = { install: tacit.connection.install, clients: [] };
  const outcome = await withProgress('Setting up Tacit', (options) =>
    tacit.engine.call(folder, 'setup', input, options),
  );
  reportSetup(tacit, folder, outcome);
  await registerInstall(tacit);
  await tacit.monitor.probe(folder);
}

export async function connect(tacit: Tacit): Promise<void> {
  const { engine, connection, monitor } = tacit;
  const hooks = hooksAreAvailable();
  if (hooks) {
    const { findings } = await engine.call(likelyFolder(), 'setup', {
      ...hooksOnly(tacit),
      repository: false,
      model: false,
    });
    if (!(await engine.call(null, 'hasCopilotHooks', {}))) throw failureAmong(findings);
  }
  await connection.agreedWithoutHooks.set(!hooks);
  await monitor.refresh();
  for (const folder of allFolders()) await prepare(tacit, folder);
  if (!hooks) return offerInstructions(tacit);
  const tour = (): unknown =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${tacit.context.extension.id}#start`);
  inform('Tacit is on. New Copilot chats will recall and remember.', { 'Take the Tour': tour });
}

export function offerInstructions({ context }: Tacit): void {
  if (likelyFolder() === null) return;
  void keptOnThisMachine(context.workspaceState, 'offeredInstructions').set(true);
  inform(
    'Chat hooks are not available here, so chats are not captured, and recall only through tools. Tacit can keep the top memories in an instructions file instead.',
    { 'Use an Instructions File': () => run('writeInstructions') },
  );
}

async function setup(tacit: Tacit): Promise<void> {
  if (!vscode.workspace.isTrusted) return warn('Trust this workspace first.');
  const input = { ...hooksOnly(tacit), ...(!hooksAreAvailable() && { clients: [] }), preview: true };
  const files = new Set<string>();
  for (const folder of allFolders())
    for (const { file } of (await tacit.engine.call(folder, 'setup', input)).changes) files.add(file);
  const detail = [
    `${PROMISE} It downloads a small search model.`,
    ...(files.size > 0 ? [['It writes:', ...files].join('\n')] : []),
  ];
  await confirm('Give Copilot Chat a memory?', detail.join('\n\n'), 'Turn On');
  await connect(tacit);
}

async function disconnect(tacit: Tacit): Promise<void> {
  const detail =
    "Copilot's hooks are removed, also for Copilot CLI, as is Tacit's own instructions file here. No tool is offered. Your memories stay.";
  await confirm('Disconnect Tacit from Copilot Chat?', detail, 'Disconnect');
  const { engine, connection, monitor } = tacit;
  const { findings } = await engine.call(likelyFolder(), 'setup', {
    clients: ['copilot'],
    remove: true,
    repository: false,
  });
  await connection.agreedWithoutHooks.set(undefined);
  if (findings.some(({ state }) => state === 'failed')) throw failureAmong(findings);
  for (const folder of allFolders().filter((each) => monitor.stateOf(each).pulse?.project))
    await engine.call(folder, 'instructions', { target: 'local', remove: true });
}

async function initialize(tacit: Tacit): Promise<void> {
  const folder = await chooseFolder();
  await tacit.engine.call(folder, 'init', {});
  await prepare(tacit, folder);
  const { project, stores } = await tacit.engine.call(folder, 'status', {});
  const memories = stores.find(({ scope }) => scope === 'repo')?.memories ?? 0;
  inform(`${project?.name} is ready, with ${countMemories(memories)}.`);
}

async function writeInstructions({ engine }: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const { files } = await engine.call(folder, 'instructions', { target: 'local', preview: true });
  const detail = `${files[0]?.path} will hold them as plain text. Git is told to ignore it, and it is refreshed at each start.`;
  await confirm('Keep the top memories in an instructions file?', detail, 'Write the File');
  await engine.call(folder, 'instructions', { target: 'local' });
  inform('New chats will start with the top memories.');
}

export const setupCommands = { setup, disconnect, initialize, writeInstructions };
