import { type Fields, parseFields } from '../../adapters/agents/json-values.js';
import { HookFault, within } from './fault.js';

const WAIT = 500;
/** A tool's payload holds its whole output. */
const MOST_CHARACTERS = 32 * 1024 * 1024;

const malformed = (): HookFault => new HookFault('bad_payload');

/** Resolves as soon as a whole object has come, since not every client closes the pipe. */
export function readPayload(): Promise<Fields> {
  const decoder = new TextDecoder();
  let text = '';
  const reading = new Promise<Fields>((resolve, reject) => {
    const fail = (): void => reject(malformed());
    process.stdin.on('error', fail).on('end', fail);
    process.stdin.on('data', (chunk: Buffer) => {
      const piece = decoder.decode(chunk, { stream: true });
      text += piece;
      const payload = piece.trimEnd().endsWith('}') ? parseFields(text) : undefined;
      if (payload) resolve(payload);
      else if (text.length > MOST_CHARACTERS) fail();
    });
  });
  return within(WAIT, malformed, reading);
}
