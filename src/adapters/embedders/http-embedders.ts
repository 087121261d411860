import type { Embedder } from '../../core/embedding/embedder.js';
import { TacitError } from '../../core/errors.js';
import { describeFailure } from './describe-failure.js';
import { proxiedFetch } from './proxied-fetch.js';
import { checkedVectors, fieldOf, parseAnswer } from './vectors.js';

export interface EndpointOptions {
  url: string;
  model: string;
  apiKey?: string;
  timeoutMs: number;
}

interface Protocol {
  name: string;
  path: string;
  vectorsOf: (answer: unknown) => unknown;
}

const BATCH = 32;
/** Keeps a text within the input limit of hosted models, which refuse rather than cut. */
const MAX_CHARACTERS = 4000;

export const ollamaEmbedder = (options: EndpointOptions): Embedder =>
  httpEmbedder(options, { name: 'ollama', path: 'api/embed', vectorsOf: (answer) => fieldOf(answer, 'embeddings') });

export const openAiEmbedder = (options: EndpointOptions): Embedder =>
  httpEmbedder(options, { name: 'openai', path: 'embeddings', vectorsOf: inIndexOrder });

function inIndexOrder(answer: unknown): unknown {
  const data = fieldOf(answer, 'data');
  if (!Array.isArray(data)) return undefined;
  const indexOf = (item: unknown): number => Number(fieldOf(item, 'index') ?? 0);
  return data.toSorted((a, b) => indexOf(a) - indexOf(b)).map((item) => fieldOf(item, 'embedding'));
}

export function withPath(base: string, path: string): URL {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/$/, '')}/${path}`;
  return url;
}

function httpEmbedder(options: EndpointOptions, protocol: Protocol): Embedder {
  const url = withPath(options.url, protocol.path);
  const sender = `The embedder at ${url.host}`;
  const closing = new AbortController();
  return {
    id: `${protocol.name}:${options.model}`,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (let start = 0; start < texts.length; start += BATCH) {
        const input = texts.slice(start, start + BATCH).map(acceptable);
        const answer = parseAnswer(await post(url, input, options, sender, closing.signal), sender);
        vectors.push(...checkedVectors(protocol.vectorsOf(answer), input.length, sender));
      }
      return vectors;
    },
    close: () => Promise.resolve(closing.abort()),
  };
}

/** Servers refuse an empty text, and half of a surrogate pair. */
const acceptable = (text: string): string => Buffer.from(text.trim().slice(0, MAX_CHARACTERS)).toString() || '.';

async function post(
  url: URL,
  input: string[],
  options: EndpointOptions,
  sender: string,
  closing: AbortSignal,
): Promise<string> {
  const { model, apiKey, timeoutMs } = options;
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const response = await proxiedFetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify({ model, input }),
      // Memories go to the address that the user named and nowhere else.
      redirect: 'error',
      signal: AbortSignal.any([timeout, closing]),
    });
    const body = await response.text();
    if (response.ok) return body;
    throw new Error(`HTTP ${response.status} ${body}`);
  } catch (error) {
    const reason = timeout.aborted ? `no answer within ${timeoutMs} ms` : describeFailure(error, apiKey);
    throw new TacitError('unavailable', `${sender} failed: ${reason}.`, {
      hint: 'Check that it is running, and the settings `embedderUrl` and `embedderModel`.',
    });
  }
}
