import type { Embedder } from '../../core/embedding/embedder.js';
import { messageOf } from '../../core/errors.js';
import { fieldsOf } from '../agents/json-values.js';
import { type EndpointOptions, postJson, withPath } from './endpoint.js';
import { checkedVectors, parseAnswer } from './vectors.js';

interface Protocol {
  name: string;
  path: string;
  vectorsOf: (answer: unknown) => unknown;
}

const BATCH = 32;
/** Keeps a text within the input limit of hosted models, which refuse rather than cut. */
const MAX_CHARACTERS = 4000;
/** No model reads less than this, so a refusal of it has another cause. */
const MIN_CHARACTERS = 50;
const TOO_LONG = /HTTP 413|HTTP (400|422|500) .*(context (length|size|window)|too (long|large)|tokens|batch size)/i;

export const ollamaEmbedder = (options: EndpointOptions): Embedder =>
  httpEmbedder(options, { name: 'ollama', path: 'api/embed', vectorsOf: (answer) => fieldsOf(answer).embeddings });

export const openAiEmbedder = (options: EndpointOptions): Embedder =>
  httpEmbedder(options, { name: 'openai', path: 'embeddings', vectorsOf: inIndexOrder });

function inIndexOrder(answer: unknown): unknown {
  const data = fieldsOf(answer).data;
  if (!Array.isArray(data)) return undefined;
  const indexOf = (item: unknown): number => Number(fieldsOf(item).index ?? 0);
  return data.toSorted((a, b) => indexOf(a) - indexOf(b)).map((item) => fieldsOf(item).embedding);
}

function httpEmbedder(options: EndpointOptions, protocol: Protocol): Embedder {
  const url = withPath(options.url, protocol.path);
  const sender = `The embedder at ${url.host}`;
  const closing = new AbortController();

  async function embedBatch(texts: readonly string[]): Promise<Float32Array[]> {
    const input = texts.map(acceptable);
    try {
      const answer = await postJson(
        url,
        { model: options.model, input },
        { ...options, sender, signal: closing.signal },
      );
      return checkedVectors(protocol.vectorsOf(parseAnswer(answer, sender)), input.length, sender);
    } catch (error) {
      // Limits count tokens, and Ollama refuses some texts that it should cut. One such text must not hold up the rest.
      if (!TOO_LONG.test(messageOf(error)) || (input.length === 1 && input[0]!.length <= MIN_CHARACTERS)) throw error;
      if (input.length === 1) return embedBatch([input[0]!.slice(0, input[0]!.length / 2)]);
      const half = Math.ceil(input.length / 2);
      return [...(await embedBatch(input.slice(0, half))), ...(await embedBatch(input.slice(half)))];
    }
  }

  return {
    id: `${protocol.name}:${options.model}`,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (let start = 0; start < texts.length; start += BATCH)
        vectors.push(...(await embedBatch(texts.slice(start, start + BATCH))));
      return vectors;
    },
    close: () => Promise.resolve(closing.abort()),
  };
}

/** Servers refuse an empty text, and half of a surrogate pair. */
const acceptable = (text: string): string => text.trim().slice(0, MAX_CHARACTERS).toWellFormed() || '.';
