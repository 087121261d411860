import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server for one test. `answer` gives `{ status, headers, body }`, or nothing to leave the request hanging. */
export async function loopback(answer) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const body = incoming.method === 'POST' ? await json(incoming) : undefined;
    const request = { path: incoming.url, headers: incoming.headers, body };
    requests.push(request);
    const reply = await answer(request);
    if (!reply) return;
    outgoing.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    outgoing.end(
      typeof reply.body === 'string' || Buffer.isBuffer(reply.body) ? reply.body : JSON.stringify(reply.body),
    );
  });
  server.on('connect', ({ url }, socket) => {
    // A client that is refused may reset the connection.
    socket.on('error', () => socket.destroy());
    requests.push({ tunnel: url });
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const close = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

export const chatCompletion = (content) => ({
  body: {
    id: 'reply',
    created: 1,
    model: 'stand-in',
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 1, completion_tokens: 1 },
  },
});

/** A stand-in model: texts that share words get similar vectors. */
export function wordVector(text) {
  const vector = new Array(64).fill(0);
  vector[0] = 0.1;
  for (const word of text.toLowerCase().match(/\w+/g) ?? []) {
    vector[[...word].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 64, 7)] += 3;
  }
  return vector;
}
