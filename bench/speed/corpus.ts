import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';

export interface Commit {
  kind: 'commit';
  ref: string;
  time: string;
  title: string;
  text: string;
}

export interface Corpus {
  /** Past the number of real messages they repeat, under other refs. */
  records(count: number): Generator<Commit>;
  /** The first 15 distinct words of messages that are in no store. */
  queries: string[];
  /** Other such messages, to save. */
  notes: string[];
}

const HELD_OUT = 200;

function commitsOf(repository: string): Commit[] {
  const log = execFileSync('git', ['-C', repository, 'log', '-z', '--no-merges', '--format=%H%n%cI%n%B'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  return log.split('\0').flatMap((entry) => {
    const [ref, time, ...lines] = entry.trim().split('\n');
    return lines[0]
      ? [{ kind: 'commit' as const, ref: ref!, time: time!, title: lines[0], text: lines.join('\n') }]
      : [];
  });
}

const wordsOf = (text: string): string[] => [...new Set(text.split(/\s+/))];

export function loadCorpus(repositories: string[]): Corpus {
  // Ordered by sha, which is a shuffle that repeats.
  const all = repositories.flatMap(commitsOf).sort((a, b) => (a.ref < b.ref ? -1 : 1));
  const held = all.filter(({ text }) => wordsOf(text).length >= 15 && text.length < 1500).slice(-HELD_OUT);
  const commits = all.filter((commit) => !held.includes(commit));
  return {
    *records(count) {
      for (let index = 0; index < count; index++) {
        const commit = commits[index % commits.length]!;
        yield index < commits.length
          ? commit
          : { ...commit, ref: createHash('sha1').update(String(index)).digest('hex') };
      }
    },
    queries: held.slice(0, HELD_OUT / 2).map(({ text }) => wordsOf(text).slice(0, 15).join(' ')),
    notes: held.slice(HELD_OUT / 2).map(({ text }) => text),
  };
}
