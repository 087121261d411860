import {
  APICallError,
  generateText,
  jsonSchema,
  NoObjectGeneratedError,
  Output,
  type LanguageModel as SdkModel,
} from 'ai';
import { TryLater } from '../../core/jobs/try-later.js';
import type { CompletionRequest, LanguageModel } from '../../core/summaries/language-model.js';
import { describeFailure } from '../embedders/describe-failure.js';
import { proxiedFetch } from '../embedders/proxied-fetch.js';
import { retryAfterMs } from '../embedders/retry-after.js';

type Provider = 'openai' | 'anthropic' | 'azure' | 'ollama' | 'compatible';

interface HostedModelOptions {
  provider: Provider;
  model: string;
  url: string;
  apiKey?: string;
}

/** Leaves room for the hidden reasoning that some models count as output. */
const MAX_OUTPUT_TOKENS = 8000;
/** Ollama cuts a prompt without notice at 4,096 tokens unless it is configured otherwise. */
const OLLAMA_INPUT_LIMIT = 7000;
const OLLAMA_OUTPUT_TOKENS = 1200;

// The library would print its warnings to stdout, where MCP and hooks speak JSON.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

/** Chat text and the key go to the address that the user named and nowhere else. */
const fetchHere: typeof fetch = (input, init) => proxiedFetch(input, { ...init, redirect: 'error' });

/** Ends an address with the API's path, whether or not the user has typed it. */
const below = (url: string, path: string): string => `${url.replace(/(\/openai)?(\/v1)?\/?$/, '')}/${path}`;

async function connect({ provider, model, url, apiKey }: HostedModelOptions): Promise<SdkModel> {
  const at = (baseURL: string) => ({ baseURL, apiKey, fetch: fetchHere });
  if (provider === 'openai') return (await import('@ai-sdk/openai')).createOpenAI(at(url)).chat(model);
  if (provider === 'azure') return (await import('@ai-sdk/azure')).createAzure(at(below(url, 'openai/v1'))).chat(model);
  if (provider === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(at(below(url, 'v1')))(model);
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const settings = at(provider === 'ollama' ? below(url, 'v1') : url);
  return createOpenAICompatible({ ...settings, name: provider, supportsStructuredOutputs: true })(model);
}

type RequestSettings = Pick<Parameters<typeof generateText>[0], 'maxOutputTokens' | 'temperature' | 'providerOptions'>;

function requestSettings(provider: Provider, isFirstTry: boolean): RequestSettings {
  // Reasoning models refuse `max_tokens`, and the library cannot tell one by a deployment's name.
  if (provider === 'azure') return { providerOptions: { openai: { maxCompletionTokens: MAX_OUTPUT_TOKENS } } };
  if (provider !== 'ollama') return { maxOutputTokens: MAX_OUTPUT_TOKENS };
  // Unasked, Ollama samples at a temperature of 1, and lets a model think until no room is left for its reply.
  const providerOptions = isFirstTry ? { ollama: { reasoningEffort: 'none' } } : undefined;
  return { maxOutputTokens: OLLAMA_OUTPUT_TOKENS, temperature: 0, providerOptions };
}

/** A model behind an HTTP API. It does not retry: the job queue does. */
export function hostedModel(options: HostedModelOptions): LanguageModel {
  const name = `${options.provider}:${options.model}`;

  async function ask(
    { instructions, input, schema, signal }: CompletionRequest,
    holdToSchema: boolean,
  ): Promise<string> {
    try {
      const { text } = await generateText({
        model: await connect(options),
        instructions,
        prompt: input,
        output: holdToSchema ? Output.object({ name: 'summary', schema: jsonSchema(schema) }) : undefined,
        ...requestSettings(options.provider, holdToSchema),
        maxRetries: 0,
        // Whatever a program that embeds Tacit has registered would otherwise be sent the conversation.
        telemetry: { isEnabled: false },
        abortSignal: signal,
      });
      return text;
    } catch (error) {
      // The caller reads replies more leniently than the library does.
      if (NoObjectGeneratedError.isInstance(error)) return error.text ?? '';
      throw error;
    }
  }

  return {
    name,
    inputLimit: options.provider === 'ollama' ? OLLAMA_INPUT_LIMIT : undefined,
    complete: (request) =>
      ask(request, true)
        // Many servers and older models refuse a schema.
        .catch((error: unknown) => {
          if (![400, 422].includes(refusalOf(error)?.statusCode ?? 0)) throw error;
          return ask(request, false);
        })
        .catch((error: unknown) => {
          // No `cause`: the library's error holds the request, and so the conversation.
          const { statusCode: status, responseHeaders } = refusalOf(error) ?? {};
          const reason = `${status ? `HTTP ${status} ` : ''}${describeFailure(error, options.apiKey)}`;
          throw new TryLater(`The summarizer ${name} failed: ${reason}.`, {
            hint: 'Check the `summarizer` settings and the API key.',
            waitMs: retryAfterMs(new Headers(responseHeaders)),
          });
        }),
  };
}

const refusalOf = (error: unknown): APICallError | undefined => (APICallError.isInstance(error) ? error : undefined);
