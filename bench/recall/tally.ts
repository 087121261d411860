/** Means of named measures, by row. */
export class Tally {
  readonly #rows: Record<string, Record<string, number[]>> = {};

  add(row: string, measures: object): void {
    for (const [name, value] of Object.entries(measures)) ((this.#rows[row] ??= {})[name] ??= []).push(Number(value));
  }

  means(): Record<string, Record<string, number>> {
    const mean = (values: number[]): number => Number((values.reduce((a, b) => a + b) / values.length).toFixed(3));
    const meansOf = (row: Record<string, number[]>) =>
      Object.fromEntries(Object.entries(row).map(([name, values]) => [name, mean(values)]));
    return Object.fromEntries(Object.entries(this.#rows).map(([name, row]) => [name, meansOf(row)]));
  }
}
