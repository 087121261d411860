// Reads a retrieval set: a folder with corpus.jsonl.gz and queries.jsonl.gz, as docs/benchmarks.md describes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export interface Row {
  id: string;
  group: string;
  kind: string;
  text: string;
  session?: string;
  supersedes?: string[];
}

export interface LabelledQuery {
  group: string;
  text: string;
  time?: string;
  relevant: string[];
  outdated?: string[];
}

export interface Group {
  name: string;
  records: object[];
  queries: LabelledQuery[];
  /** Another group's queries, which this group's memories should not answer. */
  foreign: LabelledQuery[];
  sessionOf: Map<string, string | undefined>;
}

function rowsOf<Item>(file: string): Item[] {
  const lines = gunzipSync(readFileSync(file)).toString().trim().split('\n');
  return lines.map((line) => JSON.parse(line) as Item);
}

function toRecord({ id, group, kind, supersedes, ...fields }: Row): object {
  return { ...fields, ref: id, kind: kind === 'conversation' ? 'turn' : kind, replaces: supersedes };
}

export function readGroups(folder: string): Group[] {
  const corpus = rowsOf<Row>(join(folder, 'corpus.jsonl.gz'));
  const queries = rowsOf<LabelledQuery>(join(folder, 'queries.jsonl.gz'));
  const names = [...new Set(queries.map(({ group }) => group))];
  const queriesOf = (name?: string): LabelledQuery[] => queries.filter(({ group }) => group === name);
  return names.map((name, at) => {
    const rows = corpus.filter(({ group }) => group === name);
    return {
      name,
      records: rows.map(toRecord),
      queries: queriesOf(name),
      foreign: names.length > 1 ? queriesOf(names[(at + 1) % names.length]) : [],
      sessionOf: new Map(rows.map(({ id, session }) => [id, session])),
    };
  });
}
