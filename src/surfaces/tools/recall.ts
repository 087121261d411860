import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { NOTICE, renderForModel } from '../../core/render/for-model.js';
import { call, type InputOf } from '../../operations/registry.js';
import { defineTool } from './tool.js';

const text = z.optional(z.string());
/** A memory asked for by id is one that was cut short before. */
const WHOLE_MEMORY_TOKENS = 6000;

export const recallTool = defineTool({
  description:
    "Search this project's memory (decisions, conventions, bugs, commits, past chats) in plain words, or get one memory whole by id. Use before non-trivial work.",
  readOnly: true,
  input: z.object({
    query: text,
    limit: z.optional(z.number()),
    id: text,
    kind: text,
    tag: text,
    scope: text,
    file: text,
    since: text,
    until: text,
  }),
  async run(workspace, { id, ...search }) {
    if (!id && search.query === undefined) throw new TacitError('invalid_input', 'Give `query`, or `id`.');
    const { results, notices } = id
      ? { results: [await call(workspace, 'show', { id })], notices: [] as string[] }
      : await call(workspace, 'recall', search as InputOf<'recall'>);
    if (!workspace.project)
      notices.push('No project is known, so only user memory was searched. Pass its absolute path as `cwd`.');
    const { tokenBudget } = workspace.settings;
    const rendered = renderForModel(results, id ? Math.max(tokenBudget, WHOLE_MEMORY_TOKENS) : tokenBudget);
    const nothing = 'Nothing is known about that.';
    return {
      text: [rendered.text || nothing, ...notices].join('\n'),
      data: {
        note: [results.length ? NOTICE : nothing, ...notices].join(' '),
        results: rendered.cards,
        omitted: rendered.omitted,
      },
    };
  },
});
