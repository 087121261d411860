import * as z from 'zod/mini';
import { shortId } from '../../core/memory/ids.js';
import { call } from '../../operations/registry.js';
import { defineTool } from './tool.js';

export const feedbackTool = defineTool({
  description: 'Confirm a memory you checked, or mark it outdated (also when asked to forget), with any `correction`.',
  input: z.object({
    id: z.string(),
    verdict: z.enum(['confirm', 'outdated']),
    correction: z.optional(z.string()),
  }),
  async run(workspace, input) {
    const { result, correction } = await call(workspace, 'feedback', input);
    const id = shortId(result.id);
    const standing = result.labels.length > 0 ? ` It stands as: ${result.labels.join('; ')}.` : '';
    const downvoted = `Marked ${id} as outdated. It is not erased: only the user can do that, with \`tacit forget ${id}\`.`;
    const voted = input.verdict === 'confirm' ? `Confirmed ${id}.${standing}` : downvoted;
    const note = correction ? `Replaced ${id} with ${shortId(correction.id)}.` : voted;
    return { text: note, data: { id, note, correction: correction && shortId(correction.id) } };
  },
});
