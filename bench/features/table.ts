// Each feature, as every interface that has it is called. Features that need more than a store have scripts of their own.
import type { OperationName } from '../../src/index.js';
import type { Sample } from './project.js';

/** The operation and its input serve the library and HTTP. */
export interface Calls {
  operation: [OperationName, object];
  command?: string[];
  tool?: [string, object];
}

export interface Feature {
  calls: (sample: Sample) => Calls;
  /** A note is saved, untimed, before each call, and the sample has its id. */
  afterSave?: true;
  /** It reads or rewrites the whole store, so it is called only a few times. */
  slow?: true;
}

const PLAN = '/memories/repo/plan.md';

const recall = ({ query }: Sample): Calls => ({
  operation: ['recall', { query }],
  command: ['recall', '--', query],
  tool: ['recall', { query }],
});

/** One that takes no input. */
const plain = (name: OperationName, command: string = name): Feature => ({
  calls: () => ({ operation: [name, {}], command: command.split(' ') }),
});

export const FEATURES: Record<string, Feature> = {
  Recall: { calls: recall },
  'Recall just after a save': { calls: recall, afterSave: true },
  'Recall within a file': {
    calls: ({ query, file }) => ({
      operation: ['recall', { query, file }],
      command: ['recall', '--file', file, '--', query],
      tool: ['recall', { query, file }],
    }),
  },
  'Recall of one kind': {
    calls: ({ query }) => ({
      operation: ['recall', { query, kind: 'commit' }],
      command: ['recall', '--kind', 'commit', '--', query],
      tool: ['recall', { query, kind: 'commit' }],
    }),
  },
  'Complete a word': { calls: ({ query }) => ({ operation: ['complete', { query: query.slice(0, 12) }] }) },
  'Context for a prompt': {
    calls: ({ query }) => ({ operation: ['context', { query }], command: ['context', '--', query] }),
  },
  'Context packet': plain('context'),
  Show: {
    afterSave: true,
    calls: ({ id }) => ({ operation: ['show', { id }], command: ['show', id], tool: ['recall', { id }] }),
  },
  List: plain('list'),
  'List by file': { calls: ({ file }) => ({ operation: ['list', { file }], command: ['list', '--file', file] }) },
  'Related to a memory': {
    afterSave: true,
    calls: ({ id }) => ({ operation: ['related', { target: id }], command: ['related', id] }),
  },
  'Why a file': { calls: ({ file }) => ({ operation: ['why', { target: file }], command: ['why', file] }), slow: true },
  Remember: {
    calls: ({ text }) => ({
      operation: ['remember', { text }],
      command: ['remember', '--', text],
      tool: ['remember', { text }],
    }),
  },
  'Remember with a citation': {
    calls: ({ text, place }) => ({
      operation: ['remember', { text, citations: [place] }],
      command: ['remember', '--cite', place, '--', text],
      tool: ['remember', { text, citations: [place] }],
    }),
  },
  Correct: {
    afterSave: true,
    calls: ({ id, text }) => ({
      operation: ['correct', { id, text }],
      command: ['correct', id, '--', text],
      tool: ['feedback', { id, verdict: 'outdated', correction: text }],
    }),
  },
  Confirm: {
    afterSave: true,
    calls: ({ id }) => ({
      operation: ['feedback', { id, verdict: 'confirm' }],
      command: ['feedback', id, 'confirm'],
      tool: ['feedback', { id, verdict: 'confirm' }],
    }),
  },
  History: { afterSave: true, calls: ({ id }) => ({ operation: ['history', { id }], command: ['history', id] }) },
  Pin: { afterSave: true, calls: ({ id }) => ({ operation: ['pin', { id }], command: ['pin', id] }) },
  'Memories that cite a file': { calls: ({ file }) => ({ operation: ['citing', { path: file }] }) },
  Verify: { ...plain('verify'), slow: true },
  Review: { ...plain('review'), slow: true },
  'Note on a task': {
    calls: ({ text }) => ({
      operation: ['noteTask', { text }],
      command: ['task', 'note', '--', text],
      tool: ['task', { action: 'note', text }],
    }),
  },
  'Show a task': {
    calls: () => ({ operation: ['showTask', {}], command: ['task', 'show'], tool: ['task', { action: 'show' }] }),
  },
  'Change a memory file': {
    calls: ({ text }) => ({
      operation: ['writeFile', { path: PLAN, text }],
      command: ['files', 'insert', PLAN, '0', '--', text],
      tool: ['memory_files', { command: 'insert', path: PLAN, insert_line: 0, insert_text: text }],
    }),
  },
  'Read a memory file': {
    calls: () => ({
      operation: ['readFile', { path: PLAN }],
      command: ['files', 'cat', PLAN],
      tool: ['memory_files', { command: 'view', path: PLAN }],
    }),
  },
  Status: plain('status'),
  Forget: {
    calls: ({ id }) => ({ operation: ['forget', { id }], command: ['forget', id, '--yes'] }),
    afterSave: true,
    slow: true,
  },
  'Prune, as a dry run': {
    calls: () => ({
      operation: ['prune', { days: 365, dryRun: true }],
      command: ['prune', '--days', '365', '--dry-run'],
    }),
    slow: true,
  },
  Doctor: { ...plain('doctor'), slow: true },
  Export: {
    calls: ({ bundle }) => ({ operation: ['exportFile', { file: bundle }], command: ['export', bundle] }),
    slow: true,
  },
  'Rotate the key': { ...plain('rotateKey', 'key rotate --yes'), slow: true },
};
