import { basename, dirname, join } from 'node:path';
import type { Status } from '../../core/memory/memory.js';
import type { MemoryRecord } from '../../core/memory/record.js';
import { lines } from './fields.js';
import { type MarkdownDocument, sectionsOf } from './markdown-document.js';
import type { Item, Note } from './source.js';
import { readTime } from './times.js';

const NUMBERED = /^(?:adr[-_ ]?)?(\d+)(?!\d|-\d\d-\d\d)/i;
const FOLDER = /^(adrs?|decisions|decision-records|architecture-decisions)$/i;
const LINKS = /\b(?:(super[sc]eded[ -]by|replaced by)|super[sc]edes|replaces)\b(.*)/gi;
const FILE = /\[[^[\]]*\]\(([^()#\s]+)[^()]*\)|(?<![\w./-])([\w./-]+\.md)/;
/** A number names a record only at the start, after a word for one, or in a list, and when it does not start a date. */
const NUMBER =
  /(?<=(?:^|\b(?:adrs?|decision|record|and)|[,&])[\W_]{0,6})(\d+)\b(?![./-]\d| (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d)/;
const TARGET = new RegExp(`${FILE.source}|${NUMBER.source}`, 'gi');
/** A record that is superseded in part still holds in the rest. */
const IN_PART = /^.*\b(partly|partially|in part)\b.*$/gim;

const withoutCode = (body: string): string => body.replace(/^ *(`{3,}(?!`)|~{3,}(?!~))[^]*?(?:^ *\1|(?![^]))/gm, '');

export interface Decision extends Note {
  /** The records that it links to, each by a path or a number. */
  earlier: string[];
  later: string[];
}

const numberOf = (path: string): number => Number(NUMBERED.exec(basename(path))?.[1]);

/** A field of the front matter, a section, a `Name: value` line or a table row. */
function fieldOf({ fields, body }: MarkdownDocument, name: string): string | undefined {
  const labelled = new RegExp(`^[-*_| \\t]*${name}[*_ ]*[:|][*_ ]*(.*)$`, 'im');
  const section = sectionsOf(body).find(({ headings }) => headings.at(-1)?.toLowerCase().replace(':', '') === name);
  return (
    fields.get(name)?.join(' ') ?? section?.body ?? labelled.exec(withoutCode(body))?.[1]?.replace(/[*_|]/g, ' ').trim()
  );
}

export function isDecisionRecord(file: string, document: MarkdownDocument): boolean {
  const [inFolder, numbered] = [FOLDER.test(basename(dirname(file))), NUMBERED.test(basename(file))];
  return [inFolder, numbered, fieldOf(document, 'status') !== undefined].filter(Boolean).length >= 2;
}

function statusOf(text: string): Status {
  if (/\b(super[sc]eded|replaced by|deprecated|rejected|obsolete|withdrawn)\b/i.test(text)) return 'superseded';
  return /\b(accepted|approved|adopted|decided)\b/i.test(text) ? 'record' : 'active';
}

/** Links count only in the status, in front matter or at the start of a line, since prose says "replaces" of anything. */
function linksOf({ fields, body }: MarkdownDocument, status: string): Pick<Decision, 'earlier' | 'later'> {
  const stated = [
    status,
    ...[...fields]
      .filter(([name]) => /^super/.test(name))
      .map(([name, values]) => `${name.replace('_', ' ')} ${values.join()}`),
    ...(withoutCode(body).match(/^[-*_|> \t]*super[sc]ede[sd]\b.*/gim) ?? []),
  ];
  const links = [...stated.join('\n').replace(IN_PART, '').matchAll(LINKS)].flatMap(([, isLater, rest]) =>
    [...rest!.matchAll(TARGET)].map(([, link, path, number]) => ({
      isLater,
      target: link ?? path ?? number!,
    })),
  );
  return {
    earlier: links.filter(({ isLater }) => !isLater).map(({ target }) => target),
    later: links.filter(({ isLater }) => isLater).map(({ target }) => target),
  };
}

export function decisionOf(name: string, document: MarkdownDocument, shared: Partial<MemoryRecord>): Decision {
  const status = fieldOf(document, 'status') ?? '';
  const title = shared.title ?? sectionsOf(document.body).find(({ headings }) => headings.length)?.headings[0];
  const links = linksOf(document, status);
  return {
    key: name,
    ...links,
    record: {
      ...shared,
      kind: 'decision',
      status: links.later.length ? 'superseded' : statusOf(status.replace(IN_PART, '')),
      title,
      text: lines(
        shared.title,
        document.body.replace(/^# +/, ''),
        document.fields.has('status') ? `Status: ${status}` : '',
      ),
      time: readTime(fieldOf(document, 'date')?.split('\n')[0]) ?? shared.time,
    },
  };
}

/** The ways in which a link can name a record, the surest first. Records can share a number or a date. */
function namesOf(folder: string, target: string): string[] {
  const number = dirname(target) === '.' ? numberOf(target) : NaN;
  const byNumber = Number.isNaN(number) ? [] : [join(folder, `#${number}`)];
  return [join(folder, target), join(folder, basename(target)), ...byNumber];
}

function indexOf(decisions: Decision[]): Map<string, Set<Decision>> {
  const index = new Map<string, Set<Decision>>();
  for (const decision of decisions)
    for (const name of namesOf(dirname(decision.key), basename(decision.key)))
      index.set(name, (index.get(name) ?? new Set<Decision>()).add(decision));
  return index;
}

/** A name must be unambiguous. */
function linkedFrom(from: Decision, target: string, index: Map<string, Set<Decision>>): Decision[] {
  const others = (name: string): Decision[] => [...(index.get(name) ?? [])].filter((other) => other !== from);
  return (
    namesOf(dirname(from.key), target)
      .map(others)
      .find((found) => found.length === 1) ?? []
  );
}

/** Either record of a pair may be the one that states the link. */
export function linkDecisions(items: Item[]): Item[] {
  const decisions = items.filter((item): item is Item & Decision => 'earlier' in item);
  const index = indexOf(decisions);
  const link = (later: Decision, earlier: Decision): void => {
    later.supersedes = [...new Set([...(later.supersedes ?? []), earlier.key])].sort();
  };
  for (const decision of decisions) {
    const linked = (targets: string[]): Decision[] => targets.flatMap((target) => linkedFrom(decision, target, index));
    for (const earlier of linked(decision.earlier)) link(decision, earlier);
    for (const later of linked(decision.later)) link(later, decision);
  }
  return items;
}
