import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.js';
import { connectTo, seededRandom } from '../support/writers.js';

const ROUNDS = 8;

/** Each surface starts a process and saves through it, calling `saved` for each text that it acknowledged, until it ends. */
const SURFACES = {
  async cli({ start, next, saved }) {
    const text = next();
    if ((await start(['remember', text]).done).status === 0) saved(text);
  },

  async hook({ box, start, next, saved }) {
    const [text, transcript_path] = [next(), join(box.root, 'transcript.jsonl')];
    const row = { type: 'user', uuid: crypto.randomUUID(), message: { role: 'user', content: text } };
    appendFileSync(transcript_path, `${JSON.stringify(row)}\n`);
    start(['hook', 'claude', 'stop']).child.stdin.end(
      JSON.stringify({ session_id: 'soak', cwd: box.cwd, transcript_path }),
    );
    // A hook acknowledges nothing, but a later one takes in whatever an earlier one missed.
    saved(text);
  },

  async mcp({ start, next, saved }) {
    const { child } = start(['mcp']);
    const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, ...message })}\n`);
    send({
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'soak', version: '1' } },
    });
    let text;
    for await (const line of createInterface(child.stdout)) {
      expect(JSON.parse(line).result.isError).toBeUndefined();
      if (text) saved(text);
      send({ method: 'tools/call', params: { name: 'remember', arguments: { text: (text = next()) } } });
    }
  },

  async http({ start, next, saved }) {
    for await (const line of createInterface(start(['serve', '0']).child.stdout)) {
      const headers = { authorization: `Bearer ${/token=([\w-]+)/.exec(line)[1]}` };
      for (let text = next(); ; text = next()) {
        const request = { method: 'POST', headers, body: JSON.stringify({ text }) };
        const response = await fetch(new URL('/api/remember', /http\S+/.exec(line)[0]), request).catch(() => undefined);
        if (!response) return;
        expect(response.status).toBe(200);
        saved(text);
      }
    }
  },
};

test('hooks, MCP servers, the command and HTTP share a store under random SIGKILL, and lose nothing', async () => {
  const box = sandbox();
  const random = seededRandom(7);
  const acknowledged = Object.fromEntries(Object.keys(SURFACES).map((name) => [name, []]));
  let count = 0;

  async function round(name, mustSave) {
    let ended;
    let onSaved;
    const firstSave = new Promise((resolve) => (onSaved = resolve));
    const start = (args) => {
      const child = box.spawn([CLI, ...args]);
      ended = once(child, 'close').then(([status]) => ({ status }));
      // Some kills wait for a save, so that a slow machine still has writes to lose.
      void (mustSave ? firstSave : Promise.resolve())
        .then(() => sleep(random() * 300))
        .then(() => child.kill('SIGKILL'));
      child.stdin.on('error', () => undefined);
      return { child, done: ended };
    };
    const saved = (text) => onSaved(acknowledged[name].push(text));
    await SURFACES[name]({ box, start, saved, next: () => `Soak note ${++count} through ${name}` });
    await ended;
  }

  const lane = async (name) => {
    for (let number = 0; number < ROUNDS; number++) await round(name, number % 2);
  };
  await Promise.all([...Object.keys(SURFACES), 'mcp'].map(lane));
  box.run(['hook', 'claude', 'stop'], {
    input: JSON.stringify({ session_id: 'soak', cwd: box.cwd, transcript_path: join(box.root, 'transcript.jsonl') }),
  });

  const connection = connectTo(box);
  const stored = new Set(connection.prepare('SELECT text FROM memories').pluck().all());
  for (const [name, texts] of Object.entries(acknowledged)) {
    expect(texts.length, name).toBeGreaterThanOrEqual(ROUNDS / 2);
    expect(texts.filter((text) => !stored.has(text))).toEqual([]);
  }
  expect([connection.pragma('integrity_check', { simple: true }), connection.pragma('foreign_key_check')]).toEqual([
    'ok',
    [],
  ]);
  connection.close();
  for (const text of Object.values(acknowledged).map((texts) => texts.at(-1)))
    expect(box.tacit('recall', text).results[0].text).toBe(text);
});
