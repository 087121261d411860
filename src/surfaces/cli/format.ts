import { shortId } from '../../core/memory/ids.js';
import { placeName, sourceOf } from '../../core/render/for-model.js';
import { age, preview } from '../../core/render/text.js';
import type { Finding } from '../../operations/admin/findings.js';
import type { Result } from '../../operations/results.js';
import type { Paint } from './terminal.js';

export function table(rows: readonly string[][], indentation = ''): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) => (indentation + row.map((cell, column) => cell.padEnd(width(column))).join('  ')).trimEnd())
    .join('\n');
}

export const indent = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by);

export const withCommas = (count: number): string => count.toLocaleString('en');

export const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

const SHOWN_LINES = 6;
const STATE_STYLES = { valid: 'green', changed: 'yellow', gone: 'red' } as const;

function excerpt({ id, text }: Result): string {
  const start = text
    .slice(0, 600)
    .split('\n')
    .filter((line) => line.trim())
    .slice(0, SHOWN_LINES)
    .join('\n');
  return start.replace(/\s/g, '').length < text.replace(/\s/g, '').length
    ? `${start} … (tacit show ${shortId(id)})`
    : start;
}

export function formatResult(result: Result, paint: Paint, { full = false } = {}): string {
  const { id, kind, scope, time, title, text, tags, labels, citations } = result;
  const about = [
    kind === 'commit' ? '' : kind,
    sourceOf(result),
    scope === 'repo' ? '' : `${scope} scope`,
    age(time),
    ...tags.map((tag) => `#${tag}`),
  ];
  const heading = [
    paint('cyan', shortId(id)),
    paint('dim', about.filter(Boolean).join(' · ')),
    paint('yellow', labels.join('; ')),
  ];
  const cited = citations.flatMap((citation) => [
    `${paint('dim', placeName(citation))} ${paint(STATE_STYLES[citation.state], citation.state)}`,
    ...(citation.diff ? [indent(citation.diff)] : []),
  ]);
  const body = [
    ...(title && !text.startsWith(title) ? [paint('bold', title)] : []),
    full ? text : excerpt(result),
    ...cited,
  ];
  return `${heading.filter(Boolean).join('  ')}\n${indent(body.join('\n'))}`;
}

export const formatResults = (results: readonly Result[], paint: Paint): string =>
  results.map((result) => formatResult(result, paint)).join('\n\n');

/** One line for each memory. */
export function formatList(results: readonly Result[], paint: Paint): string {
  const row = ({ id, kind, time, title, text, labels }: Result): string[] => [
    paint('cyan', shortId(id)),
    paint('dim', time.slice(0, 10)),
    kind,
    [preview(title ?? text), paint('yellow', labels.join('; '))].join('  '),
  ];
  return table(results.map(row));
}

const MARKS = { ok: ['green', '✓'], warning: ['yellow', '!'], failed: ['red', '✗'] } as const;

export function formatFindings(findings: readonly Finding[], paint: Paint): string {
  const line = ({ name, state, detail, hint }: Finding): string =>
    `${paint(MARKS[state][0], MARKS[state][1])} ${paint('bold', name)}: ${detail}${hint ? `\n${indent(hint)}` : ''}`;
  return findings.map(line).join('\n');
}
