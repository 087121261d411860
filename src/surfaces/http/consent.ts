import type { Operation } from '../../operations/operation.js';

const isTombstone = (record: unknown): boolean => record instanceof Object && 'tombstone' in record;

/** Whether a person has to agree to a call. An import usually only adds, but a tombstone in it erases a memory. */
export function needsConsent(name: string, { effect }: Operation, input: unknown): boolean {
  if (name !== 'import') return effect === 'guarded';
  return [(input as { records?: unknown } | null)?.records].flat().some(isTombstone);
}

/** The OpenAPI parameter that gives consent, for an operation that may need it. */
export function consentParameters(name: string, { effect }: Operation): object[] {
  const required = effect === 'guarded';
  if (!required && name !== 'import') return [];
  const description = `A person has agreed to ${required ? 'this' : 'erase what the tombstones among the records name'}`;
  return [{ name: 'yes', in: 'query', required, description, schema: { const: true } }];
}
