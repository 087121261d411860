import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { TacitError } from '../../core/errors.js';
import { describeFailure } from './describe-failure.js';
import { withPath } from './endpoint.js';
import { proxiedFetch } from './proxied-fetch.js';

const LIST_TIMEOUT_MS = 5000;

async function ask<Result>(
  url: URL,
  init: RequestInit,
  read: (response: Response) => Promise<Result>,
): Promise<Result> {
  try {
    const response = await proxiedFetch(url, init);
    if (!response.ok) throw new Error(`HTTP ${response.status} ${await response.text()}`);
    return await read(response);
  } catch (error) {
    throw new TacitError('unavailable', `Ollama at ${url.host} failed: ${describeFailure(error)}.`, {
      hint: "Check that it is running, the setting `embedderUrl` and the model's name.",
    });
  }
}

export const listModels = (url: string): Promise<string[]> =>
  ask(withPath(url, 'api/tags'), { signal: AbortSignal.timeout(LIST_TIMEOUT_MS) }, async (response) =>
    ((await response.json()) as { models: { name: string }[] }).models.map(({ name }) => name),
  );

export const pullModel = (
  url: string,
  model: string,
  onProgress: (done: number, total: number) => void,
): Promise<void> =>
  ask(withPath(url, 'api/pull'), { method: 'POST', body: JSON.stringify({ model }) }, async ({ body }) => {
    for await (const line of createInterface({ input: Readable.from(body ?? []) })) {
      const step = JSON.parse(line) as { status?: string; error?: string; completed?: number; total?: number };
      if (step.error) throw new Error(step.error);
      if (step.status === 'success') return;
      if (step.total) onProgress(step.completed ?? 0, step.total);
    }
    throw new Error('the download was cut short');
  });
