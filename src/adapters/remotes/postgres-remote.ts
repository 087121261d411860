import postgres from 'postgres';
import { codeOf, messageOf } from '../../core/errors.js';
import { LINK_PREFIX } from '../../core/sharing/links.js';
import type { Precondition, Reading, Remote } from '../../core/sharing/remote.js';
import { hashOf } from '../../core/sharing/seal.js';
import { unreachable } from './address.js';

// An erased row keeps its place, with no line. `mark` tells a row from one that took its number after a restore.
const SCHEMA = `
  SELECT pg_advisory_xact_lock(hashtext('tacit_records'));
  CREATE TABLE IF NOT EXISTS tacit_records (
    team text NOT NULL,
    seq bigint NOT NULL,
    mark uuid NOT NULL DEFAULT gen_random_uuid(),
    hash text NOT NULL,
    line text,
    PRIMARY KEY (team, seq)
  );
  CREATE INDEX IF NOT EXISTS tacit_records_by_hash ON tacit_records (team, hash);
`;
const UNDEFINED_TABLE = '42P01';

interface Row {
  cursor: string;
  line: string | null;
}

const seqOf = (cursor: string | undefined): number => Number.parseInt(cursor ?? '0', 10);

function connect(address: string): postgres.Sql {
  const choosesTls = /[?&]ssl(?!negotiation)\w*=/.test(address) || process.env.PGSSLMODE || process.env.PGSSL;
  return postgres(address, {
    // The driver's default is no TLS. That of libpq, which hosted databases count on, is to use it where it is offered.
    ...(!choosesTls && { ssl: 'prefer' }),
    max: 1,
    // Some poolers keep no prepared statements, and some hang on pipelined queries.
    prepare: false,
    max_pipeline: 1,
    connect_timeout: 15,
    query_timeout: 300,
    onnotice: () => undefined,
  });
}

export class PostgresRemote implements Remote {
  #client: postgres.Sql | undefined;

  constructor(
    readonly address: string,
    readonly team: string,
  ) {}

  read(cursor: string | undefined): Promise<Reading> {
    return this.#use(async (sql) => {
      const from = (seq: number): Promise<Row[]> =>
        sql<Row[]>`SELECT seq || ' ' || mark AS cursor, line FROM tacit_records
          WHERE team = ${this.team} AND seq >= ${seq} ORDER BY seq`;
      const since = await from(seqOf(cursor));
      const rewound = cursor !== undefined && since[0]?.cursor !== cursor;
      const rows = rewound ? await from(0) : since;
      const lines = rows.flatMap((row) => (row.cursor === cursor ? [] : (row.line ?? [])));
      return { lines, cursor: rows.at(-1)?.cursor, rewound };
    });
  }

  /** Writers take turns, so rows become visible in the order of their numbers and no reader's cursor skips one. */
  append(lines: readonly string[], { after, exclusive = false }: Precondition): Promise<boolean> {
    const { team } = this;
    return this.#use((client) =>
      client.begin('isolation level read committed', async (sql) => {
        await sql`SELECT pg_advisory_xact_lock(hashtext(${team}))`;
        const [obstacle] = await sql`SELECT 1 FROM tacit_records WHERE team = ${team} AND seq > ${seqOf(after)}
          AND (${exclusive} OR starts_with(line, ${LINK_PREFIX})) LIMIT 1`;
        if (obstacle) return false;
        await sql`INSERT INTO tacit_records (team, seq, hash, line)
          SELECT ${team}, (SELECT coalesce(max(seq), 0) FROM tacit_records WHERE team = ${team}) + n, hash, line
          FROM unnest(${lines.map(hashOf)}::text[], ${[...lines]}::text[]) WITH ORDINALITY AS new (hash, line, n)`;
        return true;
      }),
    );
  }

  async erase(hashes: readonly string[]): Promise<void> {
    await this.#use(
      (sql) => sql`UPDATE tacit_records SET line = NULL
        WHERE team = ${this.team} AND hash = ANY (${[...hashes]}::text[]) AND line IS NOT NULL`,
    );
  }

  async close(): Promise<void> {
    await this.#client?.end({ timeout: 1 });
  }

  /** The table is made on first use, so only the first member needs the right to create it. */
  async #use<Result>(work: (sql: postgres.Sql) => Promise<Result>): Promise<Result> {
    try {
      const sql = (this.#client ??= connect(this.address));
      return await work(sql).catch(async (error: unknown) => {
        if (codeOf(error) !== UNDEFINED_TABLE) throw error;
        await sql.unsafe(SCHEMA).simple();
        return work(sql);
      });
    } catch (error) {
      throw unreachable(this.address, messageOf(error) || (codeOf(error) ?? ''));
    }
  }
}
