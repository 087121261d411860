import { statSync, type Stats } from 'node:fs';
import { resolve } from 'node:path';

export function statOrNothing(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** File systems keep coarse times, so a file this fresh can be written again without its times changing. */
export const isFresh = ({ ctimeMs }: Stats, now = Date.now()): boolean =>
  Math.abs(now - ctimeMs) < (ctimeMs % 1000 === 0 ? 2000 : 25);

/** Tells cheaply that files have not changed. Each file is looked at once. */
export class Stamps {
  private readonly stamps = new Map<string, string | undefined>();

  constructor(private readonly root: string) {}

  /** Differs after any change to these files. Nothing if one is too fresh to tell. */
  of(paths: readonly string[]): string | undefined {
    const stamps = paths.map((path) => this.stampOf(path));
    return stamps.includes(undefined) ? undefined : stamps.join(' ');
  }

  private stampOf(path: string): string | undefined {
    if (!this.stamps.has(path)) {
      const stats = statOrNothing(resolve(this.root, path));
      const fresh = stats && isFresh(stats);
      this.stamps.set(
        path,
        fresh ? undefined : stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : '-',
      );
    }
    return this.stamps.get(path);
  }
}
