import * as vscode from 'vscode';
import { TacitError } from '../../../src/core/errors.js';
import type { CompletionRequest } from '../../../src/core/summaries/language-model.js';

interface EditorModel {
  name: string;
  inputLimit: number;
  complete(request: Pick<CompletionRequest, 'instructions' | 'input'>): Promise<string>;
}

/** Two characters for each token leaves room for the instructions, and for code. */
export const asSummarizer = (model: vscode.LanguageModelChat, token?: vscode.CancellationToken): EditorModel => ({
  name: model.name,
  inputLimit: model.maxInputTokens * 2,
  async complete({ instructions, input }) {
    const messages = [instructions, input].map((text) => vscode.LanguageModelChatMessage.User(text));
    const justification = 'Tacit summarizes your chats, to remember what was decided.';
    let reply = '';
    for await (const part of (await model.sendRequest(messages, { justification }, token)).text) reply += part;
    return reply;
  },
});

/** The model called `vendor/id` or `id`, or the editor's first when no name is given. */
export async function modelFor(name: string): Promise<EditorModel> {
  const models = await vscode.lm.selectChatModels();
  const model = models.find(({ vendor, id }) => ['', id, `${vendor}/${id}`].includes(name));
  if (model) return asSummarizer(model);
  throw new TacitError(
    'unavailable',
    name ? `The editor has no model "${name}".` : 'The editor has no language model.',
    {
      hint: `Run "Tacit: Summarize Chats with the Editor's Model".`,
    },
  );
}
