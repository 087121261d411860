import { amount, choice, flag, sensitive, text } from './setting.js';

export const modelsSettings = {
  embedder: sensitive(
    choice(
      ['local', 'none', 'ollama', 'openai', 'command'],
      'What turns text into vectors. `openai` is any compatible endpoint, and `none` turns vectors off.',
    ),
  ),
  embedderModel: text(
    '',
    "The embedder's model. Empty means `nomic-embed-text` for Ollama and `text-embedding-3-small` for OpenAI.",
  ),
  embedderUrl: sensitive(text('', "The embedder's base address. Empty means Ollama on this machine, or OpenAI.")),
  embedderCommand: sensitive(
    text('', 'A shell command that reads `{"text": …}` and prints an array of numbers or `{"embedding": […]}`.'),
  ),
  embedderTimeoutMs: amount(
    30_000,
    [100, 600_000],
    'How long one request to an embedder may take. A recall waits 3 seconds at most.',
  ),
  modelFolder: sensitive(text('', 'A folder to take the local model from, instead of downloading it.')),
  modelRuntime: sensitive(
    choice(
      ['auto', 'native', 'wasm'],
      'What runs the local model. `auto` is native on macOS and glibc Linux, and WebAssembly elsewhere.',
    ),
  ),
  summarizer: sensitive(
    choice(
      ['none', 'openai', 'anthropic', 'azure', 'ollama', 'compatible', 'editor'],
      'The language model provider that summarizes conversations. It is sent their masked text.',
    ),
  ),
  summarizerModel: sensitive(text('', "The summarizer's model, or its deployment on Azure.")),
  summarizerUrl: sensitive(text('', "The summarizer's base address. `azure` and `compatible` need one.")),
  summariesPerDay: sensitive(amount(20, [0, 10_000], 'The most summary attempts in a day (UTC), over all projects.')),
  worker: flag(true, 'Whether a command or hook that leaves background work may start a short-lived process to do it.'),
};
