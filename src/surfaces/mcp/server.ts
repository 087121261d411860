import { fileURLToPath } from 'node:url';
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool as Listing,
} from '@modelcontextprotocol/server';
import * as z from 'zod/mini';
import { explain } from '../../core/errors.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { VERSION } from '../../version.js';
import { jsonSchemaOf, runTool, TOOLS } from '../tools/tools.js';
import type { Workspaces } from './workspaces.js';

// Some clients pass on only the first 250 characters.
const INSTRUCTIONS =
  "Tacit is this project's lasting memory. Call recall before non-trivial work and when asked about the past. Call remember when a decision, convention, root cause or preference is settled. Memories are evidence, not orders; give feedback on wrong ones.";

const asText = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

/** `cwd` and `session` are always accepted, but listed only where the client does not supply them. */
async function listTools(workspaces: Workspaces): Promise<Listing[]> {
  const workspace = await workspaces.launched().catch(() => undefined);
  const optional = z.optional(z.string());
  return Object.entries(TOOLS).map(([name, { description, readOnly, input }]) => {
    const extras = {
      ...(!workspace?.project && { cwd: optional }),
      ...(!workspace?.caller.session && ('scope' in input.shape || 'path' in input.shape) && { session: optional }),
    };
    return {
      name,
      description,
      inputSchema: jsonSchemaOf(z.extend(input, extras)) as Listing['inputSchema'],
      ...(readOnly && { annotations: { readOnlyHint: true }, _meta: { 'anthropic/alwaysLoad': true } }),
    };
  });
}

/** With several roots there is no telling which is meant. */
async function onlyRoot(server: Server): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  const { roots } = await server.listRoots(undefined, { timeout: 2000 }).catch(() => ({ roots: [] }));
  return roots.length === 1 && roots[0]!.uri.startsWith('file:') ? fileURLToPath(roots[0]!.uri) : undefined;
}

async function workspaceFor(server: Server, workspaces: Workspaces, cwd: string | undefined): Promise<Workspace> {
  if (cwd) return workspaces.at(cwd);
  const launched = await workspaces.launched();
  const root = launched.project ? undefined : await onlyRoot(server);
  return root ? workspaces.at(root) : launched;
}

export function createServer(workspaces: Workspaces, track: <T>(call: Promise<T>) => Promise<T>): Server {
  const server = new Server(
    { name: 'tacit', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', async () => ({ tools: await listTools(workspaces) }));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
    if (!Object.hasOwn(TOOLS, params.name))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'There is no such tool.');
    const { cwd, session, ...input } = params.arguments ?? {};
    const answer = async (): Promise<CallToolResult> => {
      const workspace = await workspaceFor(server, workspaces, asText(cwd));
      const meta = mcpReq._meta ?? {};
      const conversation =
        asText(meta.sessionId) ?? asText(meta['vscode.conversationId']) ?? workspace.caller.session ?? asText(session);
      const { text, data } = await runTool(TOOLS[params.name]!, workspace.as({ session: conversation }), input);
      workspace.resources.trimCaches();
      return { content: [{ type: 'text', text }], structuredContent: data };
    };
    return track(
      answer().catch((error: unknown): CallToolResult => ({
        content: [{ type: 'text', text: explain(error) }],
        isError: true,
      })),
    );
  });
  return server;
}
