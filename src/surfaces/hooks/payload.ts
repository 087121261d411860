import { type Fields, parseFields } from '../../adapters/agents/json-values.js';
import { after, HookFault } from './fault.js';

// Milliseconds without input.
const WAIT = 500;
const PAUSE = 20;
/** A tool's payload holds its whole output. */
const MOST_CHARACTERS = 32 * 1024 * 1024;

/** Resolves once a whole object has come, since not every client closes the pipe. */
export function readPayload(): Promise<Fields> {
  const decoder = new TextDecoder();
  let text = '';
  return new Promise<Fields>((resolve, reject) => {
    let callOff = after(WAIT, finish);
    function parseOr(otherwise: () => void): void {
      callOff();
      const payload = parseFields(text);
      if (!payload) return otherwise();
      process.stdin.off('end', finish);
      resolve(payload);
    }
    function finish(): void {
      parseOr(() => reject(new HookFault('bad_payload')));
    }
    const parseOrWait = (): void => parseOr(() => (callOff = after(WAIT, finish)));
    process.stdin.on('error', finish).on('end', finish);
    process.stdin.on('data', (chunk: Buffer) => {
      const isFirst = text === '';
      text += decoder.decode(chunk, { stream: true });
      callOff();
      if (text.length > MOST_CHARACTERS) reject(new HookFault('too_large'));
      else if (isFirst) parseOrWait();
      // Parsing after every chunk would take quadratic time.
      else callOff = after(PAUSE, parseOrWait);
    });
  });
}
