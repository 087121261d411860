/* eslint-disable @typescript-eslint/no-require-imports -- The extension host hands out `vscode` through require. */
const { rmSync } = require('node:fs');
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const vscode = require('vscode');
const { forward } = require('./forward.cjs');

/** `requests` is what the model received. Each of `script` is used once, by the first request that holds its `when`. */
const model = { requests: [], script: [] };

const textOf = (part) => (typeof part.value === 'string' ? part.value : (part.content?.map(textOf).join('') ?? ''));

const provider = {
  provideLanguageModelChatInformation: () => [
    {
      id: 'scripted',
      name: 'Scripted Model',
      family: 'scripted',
      version: '1',
      maxInputTokens: 200_000,
      maxOutputTokens: 8000,
      capabilities: { toolCalling: true },
      isDefault: true,
      isUserSelectable: true,
    },
  ],
  async provideLanguageModelChatResponse(_model, messages, { tools = [] }, progress) {
    const text = messages.map(textOf).join('\n');
    model.requests.push({ text, tools: tools.map(({ name }) => name), time: Date.now() });
    // The editor also asks for a chat's title, with the same prompt.
    const isChat = tools.length > 0 || /^You (are Tacit|keep the long-term memory)/.test(text);
    const at = model.script.findIndex(({ when }) => isChat && text.includes(when));
    const [{ reply = 'Understood.', tool, input, quote } = {}] = at < 0 ? [] : model.script.splice(at, 1);
    const quoted = quote && [...text.matchAll(new RegExp(quote, 'g'))].at(-1)?.[0];
    progress.report(
      tool
        ? new vscode.LanguageModelToolCallPart(`call-${model.requests.length}`, tool, input)
        : new vscode.LanguageModelTextPart(reply.replace('QUOTE', quoted)),
    );
  },
  provideTokenCount: async (_model, message) => Math.ceil((message.content ? textOf(message) : message).length / 4),
};

exports.activate = () => {
  const changed = new vscode.EventEmitter();
  vscode.lm.registerLanguageModelChatProvider('scripted', {
    ...provider,
    onDidChangeLanguageModelChatInformation: changed.event,
  });
  changed.fire();

  rmSync(process.env.DRIVER_SOCKET, { force: true });
  createServer(async (request, response) => {
    const { code, argument } = await json(request);
    try {
      const value = await new Function(`return ${code}`)()({ vscode, model, forward }, argument);
      response.end(JSON.stringify({ value }));
    } catch (error) {
      response.end(JSON.stringify({ error: String(error) }));
    }
  }).listen(process.env.DRIVER_SOCKET);
};
