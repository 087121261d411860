import { closeSync, openSync, readSync } from 'node:fs';
import { type Fields, parseFields } from '../json-values.js';

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;
/** A longer row holds an image or a tool's output, and is passed over. */
const ROW_BYTES = 16 * 1024 * 1024;

export interface Row {
  /** Undefined when the line is not a JSON object. */
  fields: Fields | undefined;
  start: number;
  end: number;
}

function readAt(handle: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(handle, buffer, 0, length, position));
}

/** An offset that is not where a row ends comes from a file that has since been replaced. */
function isBetweenRows(handle: number, offset: number): boolean {
  const around = readAt(handle, offset - 1, 2).toString('latin1');
  return /^(\n|[}\r]\n|}\r|}$)/.test(around);
}

/** The rows of a JSON Lines file from a byte offset. A last line that is still being written is left for next time. */
export function* rowsOf(file: string, offset = 0): Generator<Row> {
  const handle = openSync(file, 'r');
  const decoder = new TextDecoder();
  try {
    let start = offset > 0 && isBetweenRows(handle, offset) ? offset : 0;
    let position = start;
    let pieces: Buffer[] = [];
    const row = (): Row => ({ fields: parseFields(decoder.decode(Buffer.concat(pieces))), start, end: position });
    for (let chunk; (chunk = readAt(handle, position, CHUNK_BYTES)).length;) {
      while (chunk.length) {
        const piece = chunk.subarray(0, chunk.indexOf(NEWLINE) + 1 || chunk.length);
        chunk = chunk.subarray(piece.length);
        position += piece.length;
        if (position - start <= ROW_BYTES) pieces.push(piece);
        if (piece.at(-1) !== NEWLINE) continue;
        yield row();
        [start, pieces] = [position, []];
      }
    }
    const last = row();
    if (last.fields) yield last;
  } finally {
    closeSync(handle);
  }
}
