import { TacitError } from '../errors.js';

/** Scales a vector to length 1, so that a dot product is a cosine. */
export function unitVector(values: readonly number[] | Float32Array): Float32Array {
  let squares = 0;
  for (const value of values) squares += value * value;
  const length = Math.sqrt(squares);
  if (!(length > 0 && Number.isFinite(length))) {
    throw new TacitError('unavailable', 'The embedder returned an empty, zero or infinite vector.');
  }
  return new Float32Array(values.length).map((_, index) => (values[index] ?? 0) / length);
}
