// The two places where the app runs: a browser, over HTTP, and an editor's webview, over messages.
import { TacitError } from '../src/core/errors.js';
import type { InputOf, OperationName, OutputOf } from '../src/operations/registry.js';
import type { AppMessage, Failure, HostMessage, ResultMessage } from '../src/surfaces/http/messages.js';

type Answer = { output: unknown } | { error: Failure };
type Editor = { postMessage(message: AppMessage): void };

interface Host {
  send(name: string, input: unknown): Promise<Answer>;
  listen(listener: (message: Exclude<HostMessage, ResultMessage>) => void): void;
  /** Only an editor can. */
  openFile?: (place: { path: string; start?: number; end?: number }) => void;
}

declare const acquireVsCodeApi: (() => Editor) | undefined;

function editorHost(editor: Editor): Host {
  const waiting = new Map<number, (answer: Answer) => void>();
  let lastId = 0;
  return {
    send: (name, input) =>
      new Promise((resolve) => {
        waiting.set(++lastId, resolve);
        editor.postMessage({ type: 'call', id: lastId, name, input });
      }),
    listen: (listener) =>
      addEventListener('message', ({ data }: MessageEvent<HostMessage>) => {
        if (data.type !== 'result') return listener(data);
        waiting.get(data.id)?.(data);
        waiting.delete(data.id);
      }),
    openFile: ({ path, start, end }) => editor.postMessage({ type: 'open', path, start, end }),
  };
}

const RESTART = 'Run `tacit ui` and use the address that it prints.';

function browserHost(): Host {
  const given = new URLSearchParams(location.search).get('token');
  if (given) sessionStorage.setItem('token', given);
  history.replaceState(history.state, '', location.pathname + location.hash);
  const headers = { Authorization: `Bearer ${sessionStorage.getItem('token')}`, 'Content-Type': 'application/json' };
  return {
    async send(name, input) {
      try {
        // The app asks the person before it calls a guarded operation.
        const response = await fetch(`api/${name}?yes=true`, { method: 'POST', headers, body: JSON.stringify(input) });
        if (response.status === 401)
          return { error: { code: 'not_permitted', message: 'This page has no valid token.', hint: RESTART } };
        const body: unknown = await response.json();
        return response.ok ? { output: body } : (body as { error: Failure });
      } catch {
        return { error: { code: 'unavailable', message: 'Tacit is not answering.', hint: RESTART } };
      }
    },
    listen() {},
  };
}

export const inEditor = typeof acquireVsCodeApi === 'function';
export const host: Host = inEditor ? editorHost(acquireVsCodeApi!()) : browserHost();

/** Rejects with a message that is fit to show, and the failure's code. */
export async function call<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  const answer = await host.send(name, input);
  if ('output' in answer) return answer.output as OutputOf<Name>;
  const { code, message, hint } = answer.error;
  throw new TacitError(code, [message, hint].filter(Boolean).join(' '));
}
