import { unitVector } from '../../core/embedding/unit-vector.js';
import { TacitError } from '../../core/errors.js';

const isNumbers = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'number');

/** Checks what another program sent: one list of numbers for each text, all of one length. */
export function checkedVectors(values: unknown, count: number, sender: string): Float32Array[] {
  if (!Array.isArray(values) || values.length !== count || !values.every(isNumbers)) {
    throw new TacitError('unavailable', `${sender} did not answer with one list of numbers for each text.`);
  }
  if (values.some((value) => value.length !== values[0]?.length)) {
    throw new TacitError('unavailable', `${sender} answered with vectors of different lengths.`);
  }
  return values.map(unitVector);
}

export function parseAnswer(text: string, sender: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new TacitError('unavailable', `${sender} did not answer with JSON.`);
  }
}
