// A note's ref is `<source>:<key>@<version>`. So importing it again changes nothing, and an edit in the source
// arrives as a correction of what was imported before.
import type { Note } from '../../adapters/importers/source.js';
import { derivedId, shortId } from '../../core/memory/ids.js';
import type { MemoryRecord } from '../../core/memory/record.js';
import type { Store } from '../../core/store/store.js';

const contentOf = ({ record }: Note): string => `${record.status} ${record.text}`;

/** Two copies of a source can hold different texts under one key. Neither corrects the other. */
function withDistinctKeys(notes: readonly Note[]): Note[] {
  const first = new Map<string, string>();
  return notes.map((note) => {
    const content = contentOf(note);
    if (!first.has(note.key)) first.set(note.key, content);
    return first.get(note.key) === content ? note : { ...note, key: `${note.key} ${content}` };
  });
}

function versionOf(store: Store | undefined, stem: string, digest: string): { ref: string; earlier: string[] } {
  const stored =
    store?.column<string>('SELECT ref FROM memories WHERE ref > ? AND ref < ? ORDER BY seq', stem, `${stem}~`) ?? [];
  const [ref, latest] = [stem + digest, stored.at(-1)];
  if (latest?.startsWith(ref)) return { ref: latest, earlier: [] };
  // An edit that was taken back is a correction too.
  return { ref: stored.includes(ref) ? `${ref}.${stored.length}` : ref, earlier: stored.slice(-1) };
}

/** The records of the notes, in their order, with `ref` and `replaces` filled in. */
export function versionedRecords(source: string, given: readonly Note[], store: Store | undefined): MemoryRecord[] {
  const notes = withDistinctKeys(given);
  const byKey = new Map(notes.map((note) => [note.key, note]));
  const superseded = (note: Note): Note[] => (note.supersedes ?? []).flatMap((key) => byKey.get(key) ?? []);
  const versions = new Map(
    notes.map((note) => {
      const digest = shortId(derivedId(...[note, ...superseded(note)].map(contentOf)));
      return [note, versionOf(store, `${source}:${derivedId(note.key)}@`, digest)];
    }),
  );
  return notes.map((note) => {
    const { ref, earlier } = versions.get(note)!;
    return { ...note.record, ref, replaces: [...earlier, ...superseded(note).map((old) => versions.get(old)!.ref)] };
  });
}
