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

/** Reads JSON Lines in bounded memory: what is past the limit of a line is dropped as it arrives. */
export async function* jsonLines(
  chunks: AsyncIterable<Uint8Array>,
  limit: number = LIMITS.lineBytes,
): AsyncGenerator<SourceLine> {
  let line = 1;
  let pieces: Uint8Array[] = [];
  let size = 0;
  const add = (piece: Uint8Array): unknown => ((size += piece.length) > limit ? (pieces = []) : pieces.push(piece));
  const finish = (): SourceLine[] =>
    size > limit ? [{ line, fault: tooLarge('The line', limit).message }] : parseLine(line, Buffer.concat(pieces));
  for await (const chunk of chunks) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      add(chunk.subarray(start, end));
      yield* finish();
      [line, pieces, size] = [line + 1, [], 0];
    }
    add(chunk.subarray(start));
  }
  yield* finish();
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
