import * as z from 'zod/mini';
import { shortId } from '../../core/memory/ids.js';
import { call } from '../../operations/registry.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { defineTool, type Reply } from './tool.js';

async function propose(workspace: Workspace, name: string): Promise<Reply> {
  const proposed = await call(workspace, 'proposeShare', { id: name });
  const id = shortId(proposed.id);
  const note = proposed.alreadyShared
    ? `${id} is shared already.`
    : `Proposed. It stays private until the user runs \`tacit share ${id}\`.`;
  return { text: note, data: { id, note } };
}

export const feedbackTool = defineTool({
  description:
    'Confirm a memory you checked, or mark it outdated (also when asked to forget), with any `correction`. `share` proposes it to the team.',
  input: z.object({
    id: z.string(),
    verdict: z.enum(['confirm', 'outdated', 'share']),
    correction: z.optional(z.string()),
  }),
  async run(workspace, input) {
    if (input.verdict === 'share') return propose(workspace, input.id);
    const { result, correction } = await call(workspace, 'feedback', { ...input, verdict: input.verdict });
    const id = shortId(result.id);
    const standing = result.labels.length > 0 ? ` It stands as: ${result.labels.join('; ')}.` : '';
    const downvoted = `Marked ${id} as outdated. It is not erased: only the user can do that, with \`tacit forget ${id}\`.`;
    const voted = input.verdict === 'confirm' ? `Confirmed ${id}.${standing}` : downvoted;
    const note = correction ? `Replaced ${id} with ${shortId(correction.id)}.` : voted;
    return { text: note, data: { id, note, correction: correction && shortId(correction.id) } };
  },
});
