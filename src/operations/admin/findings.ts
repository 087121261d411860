import * as z from 'zod/mini';
import { toTacitError } from '../../core/errors.js';
import { lazySchema } from '../../core/validate.js';
import type { Workspace } from '../workspace/workspace.js';

export const findingSchema = lazySchema(() =>
  z.object({
    name: z.string(),
    state: z.enum(['ok', 'warning', 'failed']),
    detail: z.string(),
    hint: z.optional(z.string()),
  }),
);

/** One line of `status` or `doctor`. */
export type Finding = z.output<ReturnType<typeof findingSchema>>;

export type Check = (workspace: Workspace) => Promise<Finding[]> | Finding[];

/** A check that throws is a finding too, so that the others still run. */
export async function runChecks(workspace: Workspace, checks: Record<string, Check>): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [name, check] of Object.entries(checks)) {
    try {
      findings.push(...(await check(workspace)));
    } catch (error) {
      const { message, hint } = toTacitError(error);
      if (!findings.some(({ detail }) => detail === message))
        findings.push({ name, state: 'failed', detail: message, hint });
    }
  }
  return findings;
}
