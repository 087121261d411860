import { LIMITS, tooLarge } from '../../core/limits.js';
import type { SourceLine } from '../memory/import.js';

const NEWLINE = 10;
const decoder = new TextDecoder('utf-8', { fatal: true });

/** A fault never quotes the line, which may hold a secret. */
function parseLine(line: number, bytes: Uint8Array): SourceLine[] {
  try {
    const text = decoder.decode(bytes);
    return text.trim() ? [{ line, value: JSON.parse(text) }] : [];
  } catch (error) {
    const fault =
      error instanceof SyntaxError
        ? 'Not valid JSON. Each line must be one whole object, such as {"text": "Use tabs."}.'
        : 'Not UTF-8 text. Save the file as UTF-8.';
    return [{ line, fault }];
  }
}

/** Cuts bytes into lines. A line that passes the limit ends them at once, and is given without its bytes. */
export async function* splitLines(
  chunks: AsyncIterable<Uint8Array>,
  limit: number = LIMITS.lineBytes,
): AsyncGenerator<{ line: number; pieces?: Uint8Array[] }, void, void> {
  let [line, pieces, size]: [number, Uint8Array[], number] = [1, [], 0];
  for await (const chunk of chunks) {
    for (let start = 0, end; ; start = end + 1) {
      end = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, end < 0 ? undefined : end);
      if ((size += piece.length) > limit) return yield { line };
      pieces.push(piece);
      if (end < 0) break;
      if (size > 0) yield { line, pieces };
      [line, pieces, size] = [line + 1, [], 0];
    }
  }
  yield { line, pieces };
}

export async function* jsonLines(
  chunks: AsyncIterable<Uint8Array>,
  limit: number = LIMITS.lineBytes,
): AsyncGenerator<SourceLine> {
  for await (const { line, pieces } of splitLines(chunks, limit)) {
    if (pieces) yield* parseLine(line, Buffer.concat(pieces));
    else yield { line, fault: `${tooLarge('The line', limit).message} The rest of the file was not read.` };
  }
}

const CHUNK_CHARACTERS = 256 * 1024;

export function* toJsonLines(values: Iterable<unknown>): Generator<Buffer> {
  let chunk = '';
  for (const value of values) {
    chunk += `${JSON.stringify(value)}\n`;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield Buffer.from(chunk);
    chunk = '';
  }
  yield Buffer.from(chunk);
}
