import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Memory, MemoryRecord } from '../../src/index.js';
import type { Corpus } from '../speed/corpus.js';

/** The inputs for one call. */
export interface Sample {
  query: string;
  text: string;
  id: string;
  file: string;
  place: string;
  bundle: string;
}

const BATCH = 50_000;
const TURNS_A_CHAT = 20;
const CITED_FILES = 100;

/** Source files at the top of the checkout, long enough to cite. */
function filesOf(cwd: string): string[] {
  const tracked = execFileSync('git', ['ls-files', ':(glob)*.*'], { cwd, encoding: 'utf8' }).trim().split('\n');
  return tracked.filter((file) => readFileSync(join(cwd, file), 'utf8').split('\n').length > 300).slice(0, CITED_FILES);
}

const placeIn = (files: string[], at: number): string => {
  const start = 50 + ((at * 7) % 200);
  return `${files[at % files.length]}:${start}-${start + 15}`;
};

/** Of every 100 records, 1 is a note that cites code, 4 are other notes, 15 are turns of chats and the rest are commits. */
function* mixed(corpus: Corpus, size: number, files: string[]): Generator<MemoryRecord> {
  let [at, turns] = [0, 0];
  for (const commit of corpus.records(size)) {
    const { ref, time, text } = commit;
    const [hundred, share] = [Math.floor(at / 100), at++ % 100];
    if (share === 0) yield { ref, text, kind: 'decision', citations: [placeIn(files, hundred)] };
    else if (share < 5) yield { ref, text };
    else if (share < 20) {
      const session = `chat-${Math.floor(turns / TURNS_A_CHAT)}`;
      yield { ref, text, time, kind: 'turn', session, speaker: turns++ % 2 ? 'assistant' : 'user' };
    } else yield { ...commit, files: [files[(at + hundred) % files.length]!] };
  }
}

/** Fills the store of a real checkout, and returns a source of samples. */
export async function fillProject(
  memory: Memory,
  cwd: string,
  corpus: Corpus,
  size: number,
): Promise<(afterSave?: boolean) => Promise<Sample>> {
  const files = filesOf(cwd);
  const records = [...mixed(corpus, size, files)];
  for (let start = 0; start < size; start += BATCH) {
    const { failed, errors } = await memory.import({ records: records.slice(start, start + BATCH) });
    if (failed > size / 1000) throw new Error(errors[0]!.message);
  }
  await memory.startTask({ title: 'Time the features' });
  let count = 0;
  const nextText = (): string => `${corpus.notes[count % corpus.notes.length]!.slice(0, 300)} (${count++})`;
  return async (afterSave) => ({
    id: afterSave ? (await memory.remember({ text: nextText() })).id : '',
    text: nextText(),
    query: corpus.queries[count % corpus.queries.length]!,
    file: files[count % files.length]!,
    place: placeIn(files, count),
    bundle: join(cwd, '..', 'bundle'),
  });
}
