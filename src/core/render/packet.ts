// The context packet as Markdown: one line a memory, shared out among the sections within a budget.
import { type Card, escapeDelimiters } from './for-model.js';
import { clipToTokens, countMemories, estimateTokens, preview } from './text.js';

export interface Section<Item extends { card: Card }> {
  heading: string;
  /** The most wanted first. */
  items: Item[];
  /** How many tokens one item's text may take. */
  tokens: number;
  /** All of it goes in before any other section is served. */
  essential?: boolean;
}

/** An item is left out rather than cut to less than this. */
const LEAST_TOKENS = 12;

const costOf = (line: string): number => estimateTokens(`${line}\n`);

/** On one line, stored text cannot pose as a heading or as another memory. */
export const inline = (text: string, length = 4000): string => escapeDelimiters(preview(text, length));

function lineOf(
  { id, source, age, standing, text, cites = [] }: Card,
  tokens: number,
  room: number,
): string | undefined {
  const places = cites.map((cite) => cite.split('\n', 1)[0]);
  const about = ` (${inline([id, source, age, standing, ...places].filter(Boolean).join(', '))})`;
  const whole = inline(text);
  const allowed = Math.min(tokens, room - costOf(`- …${about}`));
  if (estimateTokens(whole) <= allowed) return `- ${whole}${about}`;
  return allowed < LEAST_TOKENS ? undefined : `- ${clipToTokens(whole, allowed).trimEnd()}…${about}`;
}

const omission = (count: number): string => `${countMemories(count)} more did not fit; recall finds them.`;

/** After the essential sections, each gets its first item, then each its second, and so on. */
export function layOut<Item extends { card: Card }>(
  opening: readonly string[],
  sections: readonly Section<Item>[],
  budget: number,
): { body: string; shown: Item[][]; omitted: number } {
  const queue = sections
    .flatMap((section, at) =>
      section.items.map((item, rank) => ({ section, at, item, round: section.essential ? -1 : rank })),
    )
    .sort((a, b) => a.round - b.round);
  let left = budget - (queue.length ? costOf(omission(queue.length)) : 0);
  const fits = (line: string): boolean => costOf(line) <= left && (left -= costOf(line)) >= 0;
  const head = opening.filter(fits);
  const lines = sections.map((): string[] => []);
  const shown = sections.map((): Item[] => []);
  for (const { section, at, item } of queue) {
    const heading = lines[at]!.length ? '' : `## ${section.heading}\n`;
    const line = lineOf(item.card, section.tokens, left - estimateTokens(heading));
    if (line === undefined || !fits(heading + line)) continue;
    lines[at]!.push(heading + line);
    shown[at]!.push(item);
  }
  const omitted = queue.length - shown.flat().length;
  return { body: [...head, ...lines.flat(), ...(omitted ? [omission(omitted)] : [])].join('\n'), shown, omitted };
}
