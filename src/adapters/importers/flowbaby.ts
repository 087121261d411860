import { basename, join } from 'node:path';
import type { Status } from '../../core/memory/memory.js';
import { summaryText } from '../../core/memory/summary.js';
import { lines } from './fields.js';
import { entriesOf, filesAt, isFolder, modifiedAt, readProse } from './files.js';
import { type Content, itemsAt, type Note, type Source } from './source.js';
import { readTime } from './times.js';

const TOPIC = /^[ \t]*# Conversation Summary:(.*)$/m;
/** Content is not escaped, so only these headings start a section. */
const HEADING = /^[ \t]*## (Context|Key Decisions|Rationale|Open Questions|Next Steps|References|Time Scope)$/m;
const NOTHING = /^(- )?(N\/A|\(none\)|\(not specified\))$/;
const CONVERSATION = /^(User asked:[^]*)\n[ \t]*Metadata: timestamp=(.*), importance=.*$/;
/** How a conversation is written when it is stored in the background, as it usually is. */
const CAPTURE = /^<!-- Conversation Capture\b/;
const STATUSES = new Map<string, Status>([
  ['superseded', 'superseded'],
  ['decisionrecord', 'record'],
]);

const present = (text = ''): string | undefined => (NOTHING.test(text.trim()) ? undefined : text.trim() || undefined);

function fromSummary(text: string, topic: string): Note {
  const [head = '', ...parts] = text.split(HEADING);
  const field = (name: string): string | undefined =>
    present(new RegExp(`^[ \\t]*- ${name}:(.*)$`, 'm').exec(head)?.[1]);
  const section = (name: string): string =>
    lines(...parts.map((part, at) => (at % 2 && parts[at - 1] === name ? present(part) : '')));
  const points = (name: string): string[] =>
    section(name)
      .split(/^- /m)
      .flatMap((point) => present(point) ?? []);
  const [references, timeScope] = [points('References'), section('Time Scope')];
  const details = {
    topic,
    context: lines(
      section('Context'),
      references.length ? `References: ${references.join(', ')}` : '',
      timeScope && `Time scope: ${timeScope}`,
    ),
    decisions: points('Key Decisions'),
    rationale: points('Rationale'),
    openQuestions: points('Open Questions'),
    nextSteps: points('Next Steps'),
    ...(field('Plan ID') && { planId: field('Plan ID')! }),
  };
  const summary = summaryText(details);
  return {
    key: summary,
    record: {
      kind: 'summary',
      title: topic,
      text: summary,
      details,
      status: STATUSES.get(field('Status')?.toLowerCase() ?? ''),
      session: field('Session ID'),
      time: readTime(field('Source Created') ?? field('Created')),
    },
  };
}

/** Flowbaby writes a conversation's time in the machine's own zone, without naming it. */
const localTime = (text: string): string | undefined =>
  /^[\d-]{10}[T ][\d:.]+$/.test(text) && Date.parse(text) ? new Date(text).toISOString() : readTime(text);

function fromConversation(said: string, time = ''): Note {
  return { key: said.trim(), record: { text: said.trim(), time: localTime(time.trim()) } };
}

function fromCapture(text: string): Note | undefined {
  const [head = '', rest = ''] = text.split(/^## User Message$([^]*)/m);
  const [asked = '', answered] = rest.split(/^## Assistant Response$([^]*)/m);
  if (answered === undefined) return undefined;
  const said = `User asked: ${asked.trim()}\n\nAssistant answered: ${answered.trim()}`;
  return fromConversation(said, /^- Created:(.*)$/m.exec(head)?.[1]);
}

export function fromFlowbabyText(text: string): Note {
  const capture = CAPTURE.test(text) && fromCapture(text);
  if (capture) return capture;
  const topic = TOPIC.exec(text)?.[1];
  if (topic !== undefined && !text.startsWith('User asked:')) return fromSummary(text, topic.trim());
  const [, said = text, time] = CONVERSATION.exec(text) ?? [];
  return fromConversation(said, time);
}

function fromFile(file: string): Content {
  const text = readProse(file).trim();
  if (!text) return { leftOut: 'empty files' };
  const { key, record } = fromFlowbabyText(text);
  return { key, record: { ...record, time: record.time ?? modifiedAt(file) } };
}

export const flowbaby: Source = {
  usualPlaces: ({ roots }) =>
    roots.flatMap((root) => [
      join(root, '.flowbaby'),
      ...entriesOf(root).filter((path) => basename(path).startsWith('.flowbaby-pre-')),
    ]),
  hint: 'Name a .flowbaby folder.',
  read: (path) =>
    filesAt(isFolder(join(path, 'data')) ? join(path, 'data') : path, /\.txt$/).flatMap((file) =>
      itemsAt(file, () => fromFile(file)),
    ),
};
