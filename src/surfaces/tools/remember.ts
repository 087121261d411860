import * as z from 'zod/mini';
import { shortId } from '../../core/memory/ids.js';
import { SCOPES, STATUSES } from '../../core/memory/memory.js';
import { summarySchema } from '../../core/memory/summary.js';
import { renderForModel } from '../../core/render/for-model.js';
import { call } from '../../operations/registry.js';
import { defineTool } from './tool.js';

const texts = z.optional(z.array(z.string()));

export const rememberTool = defineTool({
  description:
    'Save a durable fact as `text`, or a `summary` of a piece of work. Cite code as path:10-24 or path#symbol. `replaces` takes the ids it corrects. Scope user = all projects; status record = a standing decision.',
  input: z.object({
    text: z.optional(z.string()),
    kind: z.optional(z.enum(['decision', 'pattern', 'context', 'bug', 'preference', 'summary'])),
    scope: z.optional(z.enum(SCOPES)),
    status: z.optional(z.enum(STATUSES)),
    tags: texts,
    citations: texts,
    replaces: texts,
    summary: z.optional(z.omit(summarySchema, { rejected: true })),
  }),
  async run(workspace, input) {
    const { id, outcome, redacted, similar } = await call(workspace, 'remember', input);
    const rendered = renderForModel(similar, workspace.settings.tokenBudget / 2);
    const note = [
      outcome === 'saved' ? `Saved as ${shortId(id)}.` : `Already known as ${shortId(id)}; confirmed.`,
      redacted && 'Secrets or private spans were left out.',
      similar.length > 0 &&
        'It may repeat or contradict the memories listed. Give `feedback` on any that no longer holds.',
    ]
      .filter(Boolean)
      .join(' ');
    return {
      text: `${note}\n${rendered.text}`.trim(),
      data: { id: shortId(id), outcome, note, similar: rendered.cards },
    };
  },
});
