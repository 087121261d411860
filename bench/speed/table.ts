const cell = (value?: number): string =>
  value === undefined ? '' : Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString('en');

/** Figures with a column for each size. They go to standard error as they come, and at the end are printed as Markdown. */
export class Table {
  readonly #rows = new Map<string, Map<number, (number | undefined)[]>>();

  constructor(readonly sizes: number[]) {}

  set(row: string, size: number, ...values: (number | undefined)[]): void {
    this.#rows.set(row, (this.#rows.get(row) ?? new Map()).set(size, values));
    console.error(`${size} | ${row} | ${values.map(cell).join(' / ')}`);
  }

  print(heading: string, order?: 'sorted'): void {
    const columns = [...heading.split(' | '), ...this.sizes.map((size) => size.toLocaleString('en'))];
    console.log(`| ${columns.join(' | ')} |\n|${' --- |'.repeat(columns.length)}`);
    for (const row of order ? [...this.#rows.keys()].sort() : this.#rows.keys()) {
      const cells = this.sizes.map((size) => this.#rows.get(row)!.get(size) ?? []);
      console.log(
        `| ${row} | ${cells.map((values) => values.map((value) => cell(value) || '–').join(' / ')).join(' | ')} |`,
      );
    }
  }
}
