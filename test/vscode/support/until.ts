import { setTimeout } from 'node:timers/promises';

/** Waits for something slow, such as a start. Unlike vitest's, it also works in a benchmark. */
export async function until(condition) {
  const deadline = Date.now() + 120_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await setTimeout(100);
  }
}
