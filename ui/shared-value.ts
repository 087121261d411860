import { useLayoutEffect, useState } from 'preact/hooks';

export interface SharedValue<Value> {
  get(): Value;
  set(value: Value): void;
  /** A hook: the component renders again when the value is set. */
  use(): Value;
}

export function sharedValue<Value>(current: Value): SharedValue<Value> {
  const watchers = new Set<(value: Value) => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const watcher of watchers) watcher(value);
    },
    use() {
      const [, watcher] = useState(current);
      useLayoutEffect(() => {
        watchers.add(watcher);
        return () => void watchers.delete(watcher);
      }, []);
      return current;
    },
  };
}
