import { wrapForModel, escapeDelimiters } from '../../core/render/for-model.js';
import { fileCommandSchema } from '../../operations/files/schema.js';
import { call } from '../../operations/registry.js';
import { defineTool } from './tool.js';

/** The commands whose replies hold stored text. */
const QUOTING = ['view', 'str_replace', 'insert'];

export const memoryFilesTool = defineTool({
  description:
    'Notes and plans as files: /memories/ (user, all projects), /memories/repo/ (this project), /memories/session/ (this conversation).',
  input: fileCommandSchema,
  async run(workspace, input) {
    const { text } = await call(workspace, 'files', input);
    return { text: QUOTING.includes(input.command) ? wrapForModel(escapeDelimiters(text)) : text };
  },
});
