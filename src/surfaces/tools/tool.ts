import type * as z from 'zod/mini';
import type { Workspace } from '../../operations/workspace/workspace.js';

/** Some clients show a model only the text and others only the data, so each is complete. */
export interface Reply {
  text: string;
  data?: Record<string, unknown>;
}

/** An operation as a model sees it, through MCP or the editor. Every word here is paid for in each conversation. */
export interface Tool<Input extends z.ZodMiniObject = z.ZodMiniObject> {
  description: string;
  readOnly?: boolean;
  input: Input;
  run(workspace: Workspace, input: z.output<Input>): Promise<Reply>;
}

export const defineTool = <Input extends z.ZodMiniObject>(tool: Tool<Input>): Tool => tool;
