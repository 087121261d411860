import * as z from 'zod/mini';
import { type Client, CLIENT_NAMES } from '../../adapters/agents/clients.js';
import { planChanges } from '../../adapters/agents/config/files.js';
import { launcherFile } from '../../adapters/agents/launcher.js';
import { lazySchema } from '../../core/validate.js';
import { type Check, type Finding, findingSchema, runChecks } from '../admin/findings.js';
import { defineOperation } from '../operation.js';
import { clientsOf, hasOwnServer, noAgent } from './connections.js';
import { ensureLauncher } from './launcher.js';
import { closedStoreFindings, hookObstacles, isKeyFault, proveHook } from './proof.js';
import { installSchema } from './register-install.js';
import { projectSteps } from './steps.js';

const output = lazySchema(() =>
  z.object({
    launcher: z.string(),
    changes: z.array(
      z.object({
        client: z.string(),
        file: z.string(),
        action: z.enum(['create', 'update', 'delete']),
        what: z.string(),
      }),
    ),
    /** The stores whose key agents cannot get. `moveKey` can keep it in one more place. */
    locked: z.array(z.enum(['repo', 'user'])),
    /** Hook files of the work tree, which are changed only with `editTracked`. */
    tracked: z.array(z.string()),
    findings: z.array(findingSchema()),
  }),
);

/** What the steps fill in. */
export type Report = Pick<z.output<ReturnType<typeof output>>, 'changes' | 'locked' | 'tracked'>;

const yesByDefault = z._default(z.boolean(), true);

const input = z.strictObject({
  /** By default, all that are installed. */
  clients: z.optional(z.array(z.enum(CLIENT_NAMES))),
  /** By default, the one that is running. */
  install: z.optional(installSchema),
  /** False connects only hooks, for an editor that offers the tools itself. */
  mcp: yesByDefault,
  /** Whether to connect this repository's git hooks and take in its history. */
  repository: yesByDefault,
  editTracked: z.optional(z.boolean()),
  model: yesByDefault,
  remove: z.optional(z.boolean()),
  /** Only reports what would change. */
  preview: z.optional(z.boolean()),
});
export type SetupInput = z.output<typeof input>;

function connect(client: Client, { mcp, remove, preview }: SetupInput, { changes }: Report): Check {
  return (workspace) => {
    const parts = client.parts.filter(({ purpose }) => mcp || purpose === 'hooks');
    const planned = planChanges(workspace.folders, parts, remove ? 'remove' : 'add');
    for (const { apply, ...change } of planned) {
      if (!preview) apply();
      changes.push({ client: client.name, ...change });
    }
    const outcome = (detail: string): Finding => ({ name: client.title, state: 'ok', detail });
    if (preview) return [];
    if (remove) return planned.length ? [outcome('Disconnected.')] : [];
    const theirs = mcp && hasOwnServer(client) ? ' Your own MCP server named tacit was left as it is.' : '';
    return [
      outcome((planned.length ? 'Connected. It takes effect in a new session.' : 'Already connected.') + theirs),
      ...hookObstacles(client),
    ];
  };
}

const proveAccess =
  ({ locked }: Report): Check =>
  async (workspace) => {
    // Made now, under the user's own key if there is one: a hook would make it with a key of its own.
    if (workspace.project) await workspace.storeFor('repo');
    const probed = await proveHook(workspace, 'claude');
    locked.push(...probed.closed.filter(isKeyFault).map(({ scope }) => scope));
    return closedStoreFindings(probed);
  };

export const setup = defineOperation({
  summary: 'Connect the installed agents and this repository, or disconnect them',
  effect: 'guarded',
  local: true,
  input,
  output,
  async run(workspace, options) {
    const { clients: named, install, remove, preview } = options;
    const clients = clientsOf(workspace).filter(({ name, installed }) =>
      named ? named.includes(name) : installed || remove,
    );
    const report: Report = { changes: [], locked: [], tracked: [] };
    const connecting = !remove && !preview;
    if (connecting) ensureLauncher(workspace, install);
    const findings = await runChecks(workspace, {
      ...Object.fromEntries(clients.map((client) => [client.title, connect(client, options, report)])),
      ...(connecting && { 'Access for agents': proveAccess(report) }),
      ...projectSteps(workspace, options, report),
    });
    return {
      launcher: launcherFile(workspace.folders),
      ...report,
      findings: named || clients.length ? findings : [noAgent(clients), ...findings],
    };
  },
});
