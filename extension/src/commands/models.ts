import * as vscode from 'vscode';
import { explain, TacitError } from '../../../src/core/errors.js';
import { modelFor } from '../chat/editor-model.js';
import { labelText } from '../escape.js';
import { likelyFolder } from '../folders.js';
import { confirm, enter, inform, pick, required, warn, withProgress } from '../prompts.js';
import { run } from '../run.js';
import type { Tacit } from '../tacit.js';

const OLLAMA = { url: 'http://127.0.0.1:11434', model: 'nomic-embed-text', site: 'https://ollama.com/download' };

const PROVIDERS = [
  { label: 'OpenAI', summarizer: 'openai' },
  { label: 'Anthropic', summarizer: 'anthropic' },
  { label: 'Azure OpenAI', summarizer: 'azure', needsUrl: true },
  { label: 'Another OpenAI-compatible endpoint', summarizer: 'compatible', needsUrl: true },
];

/** An empty value unsets the setting. */
async function configure({ engine }: Tacit, values: Record<string, string>): Promise<void> {
  for (const [name, value] of Object.entries(values))
    await engine.call(likelyFolder(), 'configure', { name, value: value.trim() || undefined });
}

async function chooseSummarizer(): Promise<Record<string, string>> {
  const placeHolder = 'It will be sent the text of your chats, with secrets masked';
  const { summarizer, needsUrl } = await pick(PROVIDERS, { title: 'Who summarizes your chats?', placeHolder });
  const summarizerUrl = needsUrl
    ? await enter({ title: 'Base address', placeHolder: 'https://', validateInput: required })
    : '';
  const summarizerModel = await enter({ title: 'Model name', validateInput: required });
  return { summarizerUrl, summarizerModel, summarizer };
}

async function setApiKey(tacit: Tacit): Promise<void> {
  const folder = likelyFolder();
  const { settings } = await tacit.engine.call(folder, 'pulse', {});
  const roles = [
    { label: 'For summaries', description: settings.summarizer, role: 'summarizer' as const },
    { label: 'For embeddings', description: settings.embedder, role: 'embedder' as const },
  ];
  const { role } = settings.embedder === 'openai' ? await pick(roles, { title: 'Which API key?' }) : roles[0]!;
  const lacksProvider = role === 'summarizer' && ['none', 'editor'].includes(settings.summarizer);
  const provider = lacksProvider ? await chooseSummarizer() : {};
  const prompt = 'It is kept in your encrypted store, where background work can use it. Leave it empty to remove it.';
  const key = await enter({ title: `API key of the ${role}`, prompt, password: true });
  // Only now, so that backing out leaves no provider turned on.
  await configure(tacit, provider);
  const { server, stored } = await tacit.engine.call(folder, 'setApiKey', { role, key: key.trim() || null });
  inform(`The key for ${server} was ${stored ? 'stored' : 'removed'}.`);
}

async function setUpOllama(tacit: Tacit): Promise<void> {
  const { engine, monitor } = tacit;
  const folder = likelyFolder();
  const { settings } = await engine.call(folder, 'pulse', {});
  const value = (settings.embedder === 'ollama' && settings.embedderUrl) || OLLAMA.url;
  const url = await enter({
    title: 'Set up Ollama (1/2)',
    prompt: 'Where does Ollama listen?',
    value,
    validateInput: required,
  });
  let models: string[];
  try {
    ({ models } = await engine.call(folder, 'ollamaModels', { url }));
  } catch (error) {
    const get = (): unknown => vscode.env.openExternal(vscode.Uri.parse(OLLAMA.site));
    return warn(explain(error), { 'Get Ollama': get, 'Try Again': () => run('setUpOllama') });
  }
  const choices = models.map((model) => ({ label: labelText(model), description: 'installed', model }));
  if (!models.some((model) => model.split(':')[0] === OLLAMA.model))
    choices.unshift({ label: OLLAMA.model, description: 'recommended; Ollama will download it', model: OLLAMA.model });
  const { model } = await pick(choices, { title: 'Set up Ollama (2/2)', placeHolder: 'Choose an embedding model' });
  if (!models.includes(model))
    await withProgress('Ollama', (options) => engine.call(folder, 'pullOllamaModel', { url, model }, options));
  await configure(tacit, { embedderUrl: url, embedderModel: model, embedder: 'ollama' });
  await withProgress('Indexing memories', (options) => engine.call(folder, 'index', {}, options));
  await monitor.probe(folder);
  inform(`Search now uses ${model} through Ollama.`);
}

async function useEditorModel(tacit: Tacit): Promise<void> {
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0)
    throw new TacitError('unavailable', 'The editor has no language model.', {
      hint: 'Sign in to Copilot, or add one.',
    });
  const choices = models.map(({ id, name, vendor }) => ({ label: name, description: vendor, name: `${vendor}/${id}` }));
  const { label, name } = await pick(choices, { title: 'Which model summarizes your chats?' });
  const { settings } = await tacit.engine.call(likelyFolder(), 'pulse', {});
  const detail = `It is sent the text of your chats, with secrets masked, up to ${settings.summariesPerDay} times a day. That counts against your plan.`;
  await confirm(`Let ${label} summarize chats in the background?`, detail, 'Allow');
  // The editor asks for its own consent at the first request, which is better now than in the background.
  await (await modelFor(name)).complete({ instructions: 'Reply with OK.', input: 'OK?' });
  await configure(tacit, { summarizerModel: name, summarizer: 'editor' });
  inform(`${label} will summarize chats.`);
}

export const modelCommands = { setApiKey, setUpOllama, useEditorModel };
