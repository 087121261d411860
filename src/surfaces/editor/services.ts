import { logFile } from '../../adapters/log.js';
import { call } from '../../operations/registry.js';
import { clientsOf, linkOf } from '../../operations/setup/connections.js';
import { chosenFiles } from '../../operations/setup/instruction-record.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { answer } from '../http/remote.js';
import { everyFile } from './files.js';
import { pulse } from './pulse.js';
import { lastThread, saveExchange } from './threads.js';
import { useTool } from './tools.js';

/** It is polled, so it leaves the other agents' settings unread. */
function hasCopilotHooks(workspace: Workspace): boolean {
  const copilot = clientsOf(workspace).find(({ name }) => name === 'copilot')!;
  try {
    return linkOf(copilot, 'hooks') === 'whole';
  } catch {
    // Copilot cannot read a broken file either, and `status` names it.
    return false;
  }
}

/** Most projects have no such file, and so need not have their top memories chosen at each start. */
async function refreshInstructions(workspace: Workspace): Promise<void> {
  if (chosenFiles(workspace).length > 0) await call(workspace, 'instructions', {});
}

/** What only the editor asks for. Each takes a workspace and an input, as an operation does. */
export const SERVICES = {
  pulse,
  hasCopilotHooks,
  refreshInstructions,
  everyFile,
  useTool,
  saveExchange,
  lastThread,
  answerWebApp: answer,
  logFile: ({ folders }: Workspace): string => logFile(folders.logs),
};
