import type { MemoryRecord } from '../../core/memory/record.js';
import { lines } from './fields.js';
import { sectionsOf } from './markdown-document.js';
import type { Note } from './source.js';

/** Comments do not count, nor does a line such as `@AGENTS.md`, which includes another file. */
const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text.replace(/<!--[^<]*-->|^@\S+\.md$/gm, ''));

/** One note for each section, under its headings, so that a long file does not have to be recalled whole. */
export function notesOf(name: string, body: string, shared: Partial<MemoryRecord>): Note[] {
  const seen = new Map<string, number>();
  const sections = sectionsOf(body);
  return sections
    .filter(({ headings, body }, at) => {
      const hasParts = (sections[at + 1]?.headings.length ?? 0) > headings.length;
      return hasWords(body) || (headings.length > 0 && !hasParts);
    })
    .map(({ headings, body }) => {
      const title = headings.join(' › ') || shared.title;
      const place = `${name}#${headings.join('#')}`;
      seen.set(place, (seen.get(place) ?? 0) + 1);
      return { key: `${place} ${seen.get(place)}`, record: { ...shared, title, text: lines(title, body) } };
    });
}
