import { logFile } from '../../adapters/log.js';
import { clientsOf, linkOf } from '../../operations/setup/connections.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { answer } from '../http/remote.js';
import { everyFile } from './files.js';
import { pulse } from './pulse.js';
import { lastThread, saveExchange } from './threads.js';
import { useTool } from './tools.js';

/** It is polled, so it leaves the other agents' settings unread. */
function copilotLinks(workspace: Workspace): { hooks: boolean; mcp: boolean } {
  const copilot = clientsOf(workspace).find(({ name }) => name === 'copilot')!;
  const isLinked = (purpose: 'hooks' | 'mcp'): boolean => {
    try {
      return linkOf(copilot, purpose) === 'whole';
    } catch {
      // Copilot cannot read a broken file either, and `status` names it.
      return false;
    }
  };
  return { hooks: isLinked('hooks'), mcp: isLinked('mcp') };
}

/** What only the editor asks for. Each takes a workspace and an input, as an operation does. */
export const SERVICES = {
  pulse,
  copilotLinks,
  everyFile,
  useTool,
  saveExchange,
  lastThread,
  answerWebApp: answer,
  logFile: ({ folders }: Workspace): string => logFile(folders.logs),
};
