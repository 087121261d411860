import { tooLarge } from '../core/limits.js';

/** Stops reading once the limit is passed. `what` names the input in the error. */
export async function readAtMost(limit: number, what: string, input: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of input) {
    if ((size += chunk.length) > limit) throw tooLarge(what, limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
