import { codeOf } from '../errors.js';

export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'store_damaged') return undefined;
    throw error;
  }
}

/** Halves a range of row numbers that fails until those that cannot be read are alone, and adds them to `unreadable`. */
export function readAround<Row>(
  read: (first: number, last: number) => Row[],
  [first, last]: [number, number],
  unreadable: number[],
): Row[] {
  const rows = unlessDamaged(() => read(first, last));
  if (rows) return rows;
  if (first === last) {
    unreadable.push(first);
    return [];
  }
  const middle = Math.floor((first + last) / 2);
  return [...readAround(read, [first, middle], unreadable), ...readAround(read, [middle + 1, last], unreadable)];
}
