import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { vi } from 'vitest';
import { freePort } from '../support/free-port.js';
import { condaPrograms, toolsFolder } from '../support/tools.js';

const VERSION = '0.24.0';
const TOKENIZER = ['tokenizer.json', 'tokenizer_config.json', 'special_tokens_map.json'];

/** Built from their Hugging Face originals, so that the tests need only that one hub. */
const MODELS = {
  minilm: {
    source: 'sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41',
    files: ['config.json', 'model.safetensors', 'modules.json', '1_Pooling/config.json', ...TOKENIZER],
  },
  smollm: {
    source: 'HuggingFaceTB/SmolLM2-135M-Instruct/resolve/12fd25f77366fa6b3b4b768ec3050bf629380bac',
    files: ['config.json', 'model.safetensors', 'generation_config.json', ...TOKENIZER],
  },
};

async function fetched(url, init?) {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(`${url}: ${response.status} ${await response.text()}`);
  return response;
}

async function createModel(url, model, { source, files }) {
  const digests = {};
  for (const name of files) {
    const body = Buffer.from(await (await fetched(`https://huggingface.co/${source}/${name}`)).arrayBuffer());
    digests[name] = `sha256:${createHash('sha256').update(body).digest('hex')}`;
    await fetched(`${url}/api/blobs/${digests[name]}`, { method: 'POST', body });
  }
  await fetched(`${url}/api/create`, {
    method: 'POST',
    body: JSON.stringify({ model, files: digests, stream: false }),
  });
}

/** The real Ollama from conda-forge, with the models `minilm` and `smollm`. Needs `micromamba` on the path. */
export async function startOllama() {
  const program = join(condaPrograms('ollama', VERSION, 'cpu*'), 'ollama');
  const url = `http://127.0.0.1:${await freePort()}`;
  const server = spawn(program, ['serve'], {
    env: { HOME: toolsFolder(`ollama-${VERSION}-home`), OLLAMA_HOST: url, OLLAMA_NO_CLOUD: '1' },
    stdio: 'ignore',
  });
  const exited = once(server, 'exit');
  const stop = () => (server.kill(), exited);
  try {
    const { models } = await vi.waitFor(async () => (await fetched(`${url}/api/tags`)).json(), 60_000);
    for (const [name, recipe] of Object.entries(MODELS)) {
      if (!models.some(({ model }) => model === `${name}:latest`)) await createModel(url, name, recipe);
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, stop };
}
