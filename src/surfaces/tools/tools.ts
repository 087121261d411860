import * as z from 'zod/mini';
import { validate } from '../../core/validate.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { memoryFilesTool } from './memory-files.js';
import { recallTool } from './recall.js';
import { rememberTool } from './remember.js';
import type { Reply, Tool } from './tool.js';

/** All that a model can do. None of them erases, exports, shares or touches keys. */
export const TOOLS: Record<string, Tool> = {
  recall: recallTool,
  remember: rememberTool,
  memory_files: memoryFilesTool,
};

export function jsonSchemaOf(input: z.ZodMiniObject): Record<string, unknown> {
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override: ({ jsonSchema }) => delete jsonSchema.additionalProperties,
  });
  return schema;
}

/** Models often send null for an argument that they mean to leave out. */
export function runTool(tool: Tool, workspace: Workspace, input: Record<string, unknown>): Promise<Reply> {
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  return tool.run(workspace, validate(tool.input, given));
}
