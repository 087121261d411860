import * as z from 'zod/mini';
import { validate } from '../../core/validate.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { feedbackTool } from './feedback.js';
import { memoryFilesTool } from './memory-files.js';
import { recallTool } from './recall.js';
import { rememberTool } from './remember.js';
import { taskTool } from './task.js';
import type { Reply, Tool } from './tool.js';

/** All that a model can do. None of them erases, exports, shares or touches keys. */
export const TOOLS: Record<string, Tool> = {
  recall: recallTool,
  remember: rememberTool,
  feedback: feedbackTool,
  task: taskTool,
  memory_files: memoryFilesTool,
};

export function jsonSchemaOf(input: z.ZodMiniObject): Record<string, unknown> {
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override: ({ jsonSchema }) => delete jsonSchema.additionalProperties,
  });
  return schema;
}

export async function runTool(tool: Tool, workspace: Workspace, input: Record<string, unknown>): Promise<Reply> {
  // Models often send null for an argument that they mean to leave out.
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  // An operation logs itself, but input that is refused here never reaches one.
  if (!tool.input.safeParse(given).success)
    workspace.log('warn', 'tool', { surface: workspace.caller.surface, code: 'invalid_input' });
  return tool.run(workspace, validate(tool.input, given));
}
