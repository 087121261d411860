import type Driver from 'better-sqlite3-multiple-ciphers';
import { stampOf } from '../disk.js';
import { damaged, FAILED_CHECK, isDamage, TacitError } from '../errors.js';
import { busy, type Connection, whenFree } from './connection.js';
import { type Manifest, manifestFile } from './manifest.js';

export interface OpenedStore {
  folder: string;
  manifest: Manifest;
  /** The manifest's stamp from before it was read. */
  stamp: string;
  key: Buffer;
  connection: Connection;
  patience: number;
}

export const damagedStore = (folder: string, detail = FAILED_CHECK, cause?: unknown): TacitError =>
  damaged(`The store in ${folder}`, detail, cause);

export const asDamage = (folder: string, error: unknown): unknown =>
  isDamage(error) ? damagedStore(folder, FAILED_CHECK, error) : error;

/** One open, encrypted database. Queries are synchronous, and their statements are cached. */
export class Store {
  readonly folder: string;
  readonly manifest: Manifest;
  readonly key: Buffer;
  readonly connection: Connection;
  readonly patience: number;
  readonly #stamp: string;
  readonly #statements = new Map<string, Driver.Statement>();

  constructor(opened: OpenedStore) {
    this.folder = opened.folder;
    this.manifest = opened.manifest;
    this.key = opened.key;
    this.connection = opened.connection;
    this.patience = opened.patience;
    this.#stamp = opened.stamp;
  }

  /** True once any process has rekeyed, moved or removed the store. It then has to be opened again. */
  get replaced(): boolean {
    return stampOf(manifestFile(this.folder)) !== this.#stamp;
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#query(sql, (statement) => statement.pluck(false).all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#query(sql, (statement) => statement.pluck(false).get(...values) as Row | undefined);
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.#query(sql, (statement) => statement.pluck().all(...values) as Value[]);
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: unknown[]): Value | undefined {
    return this.#query(sql, (statement) => statement.pluck().get(...values) as Value | undefined);
  }

  /** Changes rows, as part of the current `write` or else in one of its own. */
  run(sql: string, ...values: unknown[]): Driver.RunResult {
    return this.write(() => this.#query(sql, (statement) => statement.run(...values)));
  }

  /** Runs synchronous work in one durable transaction. A nested call joins the outer one. */
  write<T>(work: () => T): T {
    if (this.connection.inTransaction) return work();
    this.lock();
    try {
      // Checked under the lock, which whoever replaces a store also holds, so no write lands in a retired file.
      if (this.replaced)
        throw new TacitError('store_replaced', 'The store was moved or rekeyed just now.', { hint: 'Try again.' });
      const result = work();
      this.#query('COMMIT', (statement) => statement.run());
      return result;
    } finally {
      if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
    }
  }

  /** Keeps other writers out until the transaction ends or the store closes. */
  lock(): void {
    whenFree(this.patience, () => this.#query('BEGIN IMMEDIATE', (statement) => statement.run()));
  }

  /** A small, local, JSON value such as a cursor. It is not exported or shared. */
  state<Value>(name: string): Value | undefined {
    const json = this.value<string>('SELECT value FROM state WHERE name = ?', name);
    return json === undefined ? undefined : (JSON.parse(json) as Value);
  }

  setState(name: string, value: unknown): void {
    if (value === undefined) this.run('DELETE FROM state WHERE name = ?', name);
    else this.run('INSERT OR REPLACE INTO state VALUES (?, ?)', name, JSON.stringify(value));
  }

  /** Moves the write-ahead log into the file and empties it, so that no earlier version of a page remains. */
  emptyLog(): void {
    whenFree(this.patience, () => {
      if (this.value<number>('PRAGMA wal_checkpoint(TRUNCATE)') !== 0) throw busy();
    });
  }

  close(): void {
    this.connection.close();
  }

  #query<T>(sql: string, use: (statement: Driver.Statement) => T): T {
    try {
      let statement = this.#statements.get(sql);
      if (!statement) this.#statements.set(sql, (statement = this.connection.prepare(sql)));
      return use(statement);
    } catch (error) {
      throw asDamage(this.folder, error);
    }
  }
}
