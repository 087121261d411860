/** `tacit hook <client> <event>`. It always exits 0. */
export function runHook(_args: string[]): Promise<void> {
  return Promise.resolve();
}
