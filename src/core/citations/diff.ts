import { diffArrays } from 'diff';

const MAX_LINES = 12;
const MAX_WIDTH = 160;
/** Past this many edits, an exact diff costs more time than it is worth. */
const MAX_EDITS = 300;

/** Keeps the part of a long line where it starts to differ from its counterpart. */
function shorten(line: string, counterpart = ''): string {
  if (line.length <= MAX_WIDTH) return line;
  let same = 0;
  while (same < line.length && line[same] === counterpart[same]) same++;
  const from = Math.max(0, same - MAX_WIDTH / 2);
  return `${from > 0 ? '…' : ''}${line.slice(from, from + MAX_WIDTH)}${from + MAX_WIDTH < line.length ? '…' : ''}`;
}

function changedLines(before: string[], after: string[], key: (line: string) => string): string[] {
  const [oldKeys, newKeys] = [before.map(key), after.map(key)];
  const parts = diffArrays(oldKeys, newKeys, { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const lines: string[] = [];
  let [oldAt, newAt, replacedAt] = [0, 0, 0];
  for (const { added, removed, count } of parts) {
    for (let step = 0; step < count && (added || removed); step++) {
      if (removed) lines.push(`-${shorten(before[oldAt + step]!, after[newAt + step])}`);
      else lines.push(`+${shorten(after[newAt + step]!, before[replacedAt + step])}`);
    }
    replacedAt = removed ? oldAt : oldAt + count;
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return lines;
}

/** The removed and added lines, leaving out those that were only reformatted unless nothing else differs. */
export function shortDiff(before: string, after: string): string {
  const [oldLines = [], newLines = []] = [before, after].map((text) => text.split('\n').filter((line) => line.trim()));
  const loose = (line: string): string => line.replace(/\s+|[,;]\s*$/g, '').replaceAll("'", '"');
  let lines = changedLines(oldLines, newLines, loose);
  if (lines.length === 0) lines = changedLines(oldLines, newLines, (line) => line);
  if (lines.length <= MAX_LINES) return lines.join('\n');

  // A long removal must not hide what took its place.
  const additions = lines.filter((line) => line.startsWith('+')).length;
  let removals = Math.max(MAX_LINES / 2, MAX_LINES - additions);
  const shown = lines.filter((line) => line.startsWith('+') || removals-- > 0).slice(0, MAX_LINES);
  return [...shown, `… ${lines.length - shown.length} more changed lines`].join('\n');
}
