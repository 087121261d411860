import type { Verdict } from '../citations/anchor.js';

const HEADING = '## Project notes';

/** A memory as an item of a Markdown list. Lines move, so it names only files and symbols. */
export function entryFor({ text, title, citations }: { text: string; title?: string; citations: Verdict[] }): string {
  const names = citations
    .filter(({ path }) => !text.includes(path))
    .map(({ path, symbol }) => `\`${symbol ? `${path}#${symbol}` : path}\``);
  const see = names.length > 0 ? `${text.includes('\n') ? '\n\n' : ' '}(See ${[...new Set(names)].join(', ')}.)` : '';
  const body = `${title && !text.startsWith(title) ? `${title}: ` : ''}${text}${see}`;
  // A comment would hide text from those who review the document, and could pose as a tool's marker.
  return `- ${body.replaceAll('<!--', '&lt;!--').replace(/\n(?=.)/g, '\n  ')}`;
}

/** Adds an entry at the end of the notes section, and changes nothing else. */
export function withEntry(document: string, entry: string): string {
  const newline = ['\r\n', '\n', '\r'].find((end) => document.includes(end)) ?? '\n';
  const item = entry.replaceAll('\n', newline);
  if (`\n${document.replace(/\r\n?/g, '\n')}\n`.includes(`\n${entry}\n`)) return document;
  const heading = /^## Project notes[ \t]*(?=\r?$)/im.exec(document);
  if (!heading) {
    const gap = !document.trim() || document.endsWith(newline + newline) ? 0 : document.endsWith(newline) ? 1 : 2;
    return `${document}${newline.repeat(gap)}${HEADING}${newline}${newline}${item}${newline}`;
  }
  const start = heading.index + heading[0].length;
  const length = document.slice(start).search(/^(?:#{1,6} |<!--|```)/m);
  const filled = document.slice(start, length < 0 ? undefined : start + length).trimEnd().length;
  const section = document.slice(start, start + filled + document.slice(start + filled).search(/[\r\n]|$/));
  const rest = document.slice(start + section.length) || newline;
  return document.slice(0, start) + section + newline.repeat(section ? 1 : 2) + item + rest;
}
