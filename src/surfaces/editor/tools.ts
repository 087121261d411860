import * as z from 'zod/mini';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { recallTool } from '../tools/recall.js';
import { defineTool, type Reply, type Tool } from '../tools/tool.js';
import { runTool, TOOLS } from '../tools/tools.js';

const MOST_RESULTS = 10;

/** The editor's tools call the limit `maxResults`. A model that asks for too many gets the most, not an error. */
const recall = defineTool({
  ...recallTool,
  input: z.extend(z.omit(recallTool.input, { limit: true }), {
    maxResults: z.optional(
      z.number().register(z.globalRegistry, { description: `Usually 3, at most ${MOST_RESULTS}` }),
    ),
  }),
  run: (workspace, { maxResults = workspace.settings.maxResults, ...input }) =>
    recallTool.run(workspace, { ...input, limit: Math.min(Number(maxResults), MOST_RESULTS) }),
});

export const EDITOR_TOOLS: Record<string, Tool> = { ...TOOLS, recall };

export const useTool = (
  workspace: Workspace,
  { tool, input }: { tool: string; input: Record<string, unknown> },
): Promise<Reply> => runTool(EDITOR_TOOLS[tool]!, workspace, input);
