import * as z from 'zod/mini';
import { type Client, CLIENT_NAMES, describeClients, type Part } from '../../adapters/agents/clients.js';
import { statesOf } from '../../adapters/agents/config/files.js';
import { lastRun } from '../../adapters/agents/hook-notes.js';
import { launcherFile } from '../../adapters/agents/launcher.js';
import { explain } from '../../core/errors.js';
import type { Finding } from '../admin/findings.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';

export const clientsOf = ({ folders, env }: Workspace): Client[] =>
  describeClients(folders.home, env, launcherFile(folders));

/** What to say when no agent is connected. */
export function noAgent(clients: readonly { installed: boolean }[]): Finding {
  const [detail, hint] = clients.some(({ installed }) => installed)
    ? ['No agent is connected.', 'Run `tacit setup`.']
    : ['No agent was found.', `To connect one anyway, name it after \`tacit setup\`: ${CLIENT_NAMES.join(', ')}.`];
  return { name: 'Agents', state: 'warning', detail, hint };
}

type Link = 'none' | 'whole' | 'broken';

/** The user may withdraw a rule that allows our tools, or run the server in a way of their own. */
export function linkOf({ parts }: Client, purpose: Part['purpose']): Link {
  const states = parts.filter((part) => part.purpose === purpose && part.entries[0]?.kind !== 'rule').flatMap(statesOf);
  if (states.every((state) => state === 'absent')) return 'none';
  return states.every((state) => state === 'current' || state === 'theirs') ? 'whole' : 'broken';
}

export const hasOwnServer = ({ parts }: Client): boolean =>
  parts.some((part) => part.purpose === 'mcp' && statesOf(part).includes('theirs'));

function connectionOf(client: Client): { hooks: boolean; mcp: boolean; problem?: string } {
  try {
    return { hooks: linkOf(client, 'hooks') === 'whole', mcp: linkOf(client, 'mcp') === 'whole' };
  } catch (error) {
    return { hooks: false, mcp: false, problem: explain(error) };
  }
}

export const connections = defineOperation({
  summary: 'Show which agents are installed and connected',
  effect: 'manage',
  local: true,
  input: z.strictObject({}),
  output: () =>
    z.object({
      clients: z.array(
        z.object({
          name: z.enum(CLIENT_NAMES),
          title: z.string(),
          installed: z.boolean(),
          hooks: z.boolean(),
          mcp: z.boolean(),
          /** When one of its hooks last ran. */
          lastHook: z.optional(z.string()),
          /** Why its settings could not be read. */
          problem: z.optional(z.string()),
        }),
      ),
    }),
  run: (workspace) => ({
    clients: clientsOf(workspace).map((client) => {
      const { name, title, installed } = client;
      return { name, title, installed, ...connectionOf(client), lastHook: lastRun(workspace.folders, name) };
    }),
  }),
});
