import Database from 'better-sqlite3-multiple-ciphers';

export const MCP_GRAPH = [
  {
    type: 'entity',
    name: 'Billing',
    entityType: 'service',
    observations: ['Stores prices in cents', 'Lives in the café repo'],
  },
  { type: 'entity', name: 'Ledger', entityType: 'database', observations: [] },
  { type: 'relation', from: 'Billing', to: 'Ledger', relationType: 'writes_to' },
]
  .map((row) => JSON.stringify(row))
  .join('\n');

export const COPILOT_MEMORIES = {
  memories: [
    {
      id: 'm1',
      content: 'Use pnpm, never npm.',
      category: 'decision',
      project: 'project',
      timestamp: '2026-03-14T09:30:00.000Z',
      tags: ['tooling'],
      embedding: [0.1, 0.2],
    },
    {
      id: 'm2',
      content: 'The blog is built with Hugo.',
      category: 'context',
      project: 'blog',
      timestamp: '2026-03-15T09:30:00.000Z',
      tags: [],
    },
  ],
};

export const COPILOT_CONVERSATIONS = {
  sessions: [
    {
      id: 's1',
      project: 'project',
      startTime: new Date().toISOString(),
      messages: [
        { role: 'user', content: 'Why is the build slow?' },
        { role: 'assistant', content: 'Source maps are on.' },
      ],
    },
  ],
};

export const FLOWBABY_SUMMARY = `<!-- Template: v1.1 -->
# Conversation Summary: Session storage

**Metadata:**
- Topic ID: 7f3a
- Session ID: N/A
- Plan ID: 014
- Status: DecisionRecord
- Created: 2026-01-20T10:00:00Z
- Source Created: 2026-01-15T08:00:00Z
- Updated: 2026-01-20T10:00:00Z

## Context
Logins were lost on deploy.
## Not a section

## Key Decisions
- Keep sessions in Redis
- Expire them after 14 days

## Rationale
- It survives restarts

## Open Questions
(none)

## Next Steps
(none)

## References
- src/session.ts

## Time Scope
(not specified)
`;

export const FLOWBABY_CONVERSATION =
  'User asked: Which port?\n\nAssistant answered: 8080.\n\nMetadata: timestamp=2026-01-16T12:00:00.123456, importance=0.0';

export const FLOWBABY_CAPTURE = `<!-- Conversation Capture: async add-only -->
# Captured Conversation

**Metadata:**
- Created: 2026-01-16T12:00:00.123456
- Importance: 0.0

## User Message
Which port?

## Assistant Response
8080.
`;

export const MEMOFLOW_ANSWER = {
  query: 'retry',
  results: [
    { type: 'commit', timestamp: '2026-02-17T10:00:00Z', summary: 'Retry webhooks three times', score: 0.8 },
    { type: 'annotation', timestamp: 1771408800, summary: 'Retries need an idempotency key', tags: ['webhooks'] },
  ],
};

export const decision = (title, status) =>
  `# ${title}\n\nDate: 2026-02-17\n\n## Status\n\n${status}\n\n## Decision\n\nAs the title says. It replaces 3 scripts.\n`;

export const INSTRUCTIONS = `# Guide

## Testing

Run \`make check\` first.

\`\`\`sh
# not a heading
make check
\`\`\`

Style
-----

- Use tabs.
`;

/** An open database in WAL mode, as claude-mem's worker holds it. It lacks the columns that later versions added. */
export function claudeMemDatabase(file, root) {
  const database = new Database(file);
  database.pragma('journal_mode = WAL');
  database.exec(`
    CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, content_session_id, memory_session_id, project);
    CREATE TABLE observations (id INTEGER PRIMARY KEY, memory_session_id, project, type, title, narrative, facts, concepts,
      files_modified, created_at_epoch);
    CREATE TABLE session_summaries (id INTEGER PRIMARY KEY, memory_session_id, project, request, learned, next_steps, created_at);
    CREATE TABLE user_prompts (id INTEGER PRIMARY KEY, content_session_id, prompt_text, created_at_epoch);
    INSERT INTO sdk_sessions VALUES (1, 'host-1', 'mem-1', 'project');
    INSERT INTO session_summaries VALUES (1, 'mem-1', 'project', 'Fix checkout', 'Floats drift', 'Migrate carts', '2026-02-17T11:00:00Z');
    INSERT INTO user_prompts VALUES (1, 'host-1', 'Totals are off by a cent', ${Date.now()});`);
  const observe = database.prepare(
    "INSERT INTO observations VALUES (NULL, 'mem-1', ?, ?, ?, ?, ?, ?, ?, 1771322400000)",
  );
  const files = JSON.stringify([`${root}/src/cart.ts`, '/etc/hosts']);
  observe.run('project/hotfix', 'bugfix', 'Rounding in carts', 'Totals drifted.', '["Use cents"]', '["gotcha"]', files);
  observe.run('project', 'sensitive', 'Salary bands', 'Private.', null, null, null);
  observe.run('blog', 'feature', 'Dark mode', 'Added.', '[]', '[]', '[]');
  return database;
}
