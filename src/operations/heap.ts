// Left alone, V8 trades memory for speed as a browser would. Call these only in a process that is Tacit's own.

/** A changed flag voids compiled code from any cache, so it is put back before the command's bytecode is saved. */
async function setFlag(name: string, value: number, usual: number): Promise<void> {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString(`--${name}=${value}`);
  process.prependListener('exit', () => setFlagsFromString(`--${name}=${usual}`));
}

/** Lasting objects would get four times the room that they need. */
export const limitOldGeneration = (): Promise<void> => setFlag('heap-growing-percent', 30, 0);

/** New objects would get 32 MB or more, which makes short calls no faster. */
export const limitYoungGeneration = (): Promise<void> => setFlag('semi-space-growth-factor', 1, 2);
