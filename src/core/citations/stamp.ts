import { statSync, type Stats } from 'node:fs';
import { join } from 'node:path';

export function statOrNothing(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** File systems keep coarse times, so a file this fresh can be written again without its times changing. */
const RACY_MS = 25;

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
      const stats = statOrNothing(join(this.root, path));
      const wholeSeconds = stats !== undefined && stats.ctimeMs % 1000 === 0;
      const fresh = stats && Math.abs(Date.now() - stats.ctimeMs) < (wholeSeconds ? 2000 : RACY_MS);
      this.stamps.set(
        path,
        fresh ? undefined : stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : '-',
      );
    }
    return this.stamps.get(path);
  }
}
