import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { validate } from '../../core/validate.js';
import { lines, maybeText, maybeTime } from './fields.js';
import { filesAt, readJson } from './files.js';
import { type Content, type Item, itemsAt, type Source } from './source.js';
import { readTime } from './times.js';

const texts = z.nullish(z.array(z.string()));

/** Memoflow documents only the first three fields. The others are taken when they are there. */
const resultSchema = z.object({
  type: z.string(),
  timestamp: maybeTime,
  summary: z.string(),
  body: maybeText,
  sha: maybeText,
  tags: texts,
  files: texts,
});

function fromResult(row: unknown): Content {
  const { type, timestamp, summary, body, sha, tags, files } = validate(resultSchema, row, 'result');
  const time = readTime(timestamp);
  // Tacit's own `commit` and `task` kinds stand for what it can follow up: a sha in git, a task's changes.
  return {
    key: `${time} ${summary}`,
    record: { text: lines(summary, body), tags: [type, ...(tags ?? [])], files, commit: sha || undefined, time },
  };
}

/** The answer's envelope is not documented either. */
function listsIn(answer: unknown): unknown[][] {
  if (Array.isArray(answer)) return [answer];
  if (!(answer instanceof Object)) return [];
  return 'results' in answer ? listsIn(answer.results) : Object.values(answer).filter(Array.isArray);
}

function readFile(file: string): Item[] {
  const lists = listsIn(readJson(file));
  if (!lists.length) throw new TacitError('invalid_input', 'The file holds no list of results.');
  return lists.flat().flatMap((row, at) => itemsAt(`${file}, result ${at + 1}`, () => fromResult(row)));
}

export const memoflow: Source = {
  usualPlaces: () => [],
  hint: 'Its store cannot be read directly. Run `memoflow serve`, save the JSON of its /query?q= route, and name that file.',
  read: (path) => filesAt(path, /\.json$/).flatMap((file) => itemsAt(file, () => readFile(file))),
};
