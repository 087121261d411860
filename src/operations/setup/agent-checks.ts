import type { Client } from '../../adapters/agents/clients.js';
import { lastRun } from '../../adapters/agents/hook-notes.js';
import { isHookClient } from '../../adapters/agents/hook-protocol.js';
import { launcherFile } from '../../adapters/agents/launcher.js';
import { probeServer } from '../../adapters/agents/probes.js';
import { age, plural } from '../../core/render/text.js';
import { type Check, type Finding, runChecks } from '../admin/findings.js';
import type { Workspace } from '../workspace/workspace.js';
import { clientsOf, connections, hasOwnServer, linkOf, noAgent } from './connections.js';
import { closedStoreFindings, hookObstacles, proveHook } from './proof.js';

export const agentStatus: Check = async (workspace) => {
  const { clients } = await connections.run(workspace, {});
  const connected = clients.filter(({ hooks, mcp }) => hooks || mcp);
  if (!connected.length) return [noAgent(clients)];
  return [{ name: 'Agents', state: 'ok', detail: `Connected to ${connected.map(({ title }) => title).join(', ')}.` }];
};

async function proveClient(
  workspace: Workspace,
  client: Client,
  countTools: () => Promise<number>,
): Promise<Finding[]> {
  const { name, title } = client;
  const [hooks, mcp] = [linkOf(client, 'hooks'), linkOf(client, 'mcp')];
  const hint = `Run \`tacit setup ${name}\`.`;
  if (hooks === 'none' && mcp === 'none')
    return client.installed
      ? [{ name: title, state: 'warning', detail: 'It is installed but not connected.', hint }]
      : [];
  if (hooks === 'broken' || mcp === 'broken')
    return [
      { name: title, state: 'warning', detail: 'Some of its entries are missing or start another launcher.', hint },
    ];
  const probed = hooks === 'whole' && isHookClient(name) ? await proveHook(workspace, name) : undefined;
  const ran = lastRun(workspace.folders, name);
  const proofs = [
    probed &&
      `Its hook command answers${ran ? `, and it last ran a hook ${age(ran)}` : ', though it has not run a hook yet'}.`,
    mcp === 'whole' &&
      (hasOwnServer(client)
        ? 'Your own entry for the MCP server was not tried.'
        : `The MCP server starts and offers ${plural(await countTools(), 'tool')}.`),
  ];
  return [
    { name: title, state: 'ok', detail: proofs.filter(Boolean).join(' ') },
    ...(probed ? [...hookObstacles(client), ...closedStoreFindings(probed)] : []),
  ];
}

export const proveAgents: Check = async (workspace) => {
  const { folders, cwd, env } = workspace;
  let tools: Promise<number> | undefined;
  const countTools = (): Promise<number> => (tools ??= probeServer(launcherFile(folders), cwd ?? folders.home, env));
  const clients = clientsOf(workspace);
  const checks = clients.map((client): [string, Check] => [
    client.title,
    () => proveClient(workspace, client, countTools),
  ]);
  const findings = await runChecks(workspace, Object.fromEntries(checks));
  // Every client meets the same closed store.
  return findings.length
    ? [...new Map(findings.map((finding) => [finding.name + finding.detail, finding])).values()]
    : [noAgent(clients)];
};
