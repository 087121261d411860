/** Expands a leading `~`, for a path that no shell has seen. */
export const fromHome = (path: string, home: string): string => path.replace(/^~(?=[\\/]|$)/, () => home);
