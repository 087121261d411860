export type Values = Record<string, unknown>;

export interface Sides {
  editor: Values;
  tacit: Values;
}

export interface Change {
  side: keyof Sides;
  name: string;
  /** Undefined unsets it. */
  value: unknown;
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/**
 * What makes both sides agree, given how they stood when last seen. The side that changed wins, and Tacit's if both
 * did. With `mayDiffer`, a difference that was there before is let be.
 */
export function reconcile(names: readonly string[], now: Sides, before: Sides, mayDiffer = false): Change[] {
  return names.flatMap((name): Change[] => {
    if (same(now.editor[name], now.tacit[name])) return [];
    const changed = (side: keyof Sides): boolean => !same(now[side][name], before[side][name]);
    if (changed('editor') && !changed('tacit')) return [{ side: 'tacit', name, value: now.editor[name] }];
    return mayDiffer && !changed('tacit') ? [] : [{ side: 'editor', name, value: now.tacit[name] }];
  });
}
