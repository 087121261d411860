import type * as z from 'zod/mini';
import type { Workspace } from './workspace/workspace.js';

/**
 * - `read` and `write` may be offered to a model, and stop for it while Tacit is off.
 * - `manage` (status, settings, pins, review) is for people, and works while Tacit is off.
 * - `guarded` erases, exports, shares or touches keys: a surface asks a person first.
 */
export type Effect = 'read' | 'write' | 'manage' | 'guarded';

/** One use case, from which every surface is generated. */
export interface Operation<Input extends z.ZodMiniType = z.ZodMiniType, Output extends z.ZodMiniType = z.ZodMiniType> {
  summary: string;
  effect: Effect;
  /** It names files or commands of this machine, or handles keys, so HTTP does not offer it. */
  local?: boolean;
  input: Input;
  /** Built on demand, since only types and API documents need it. */
  output: () => Output;
  run(workspace: Workspace, input: z.output<Input>): Promise<z.output<Output>> | z.output<Output>;
}

export const defineOperation = <Input extends z.ZodMiniType, Output extends z.ZodMiniType>(
  operation: Operation<Input, Output>,
): Operation<Input, Output> => operation;
