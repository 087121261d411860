import type { Source } from './source.js';

export const SOURCES = {
  vscode: async () => (await import('./vscode.js')).vscode,
  'copilot-memory': async () => (await import('./copilot-memory.js')).copilotMemory,
  flowbaby: async () => (await import('./flowbaby.js')).flowbaby,
  'claude-code': async () => (await import('./claude-code.js')).claudeCode,
  'claude-mem': async () => (await import('./claude-mem.js')).claudeMem,
  'mcp-memory': async () => (await import('./mcp-memory.js')).mcpMemory,
  markdown: async () => (await import('./markdown.js')).markdown,
  memoflow: async () => (await import('./memoflow.js')).memoflow,
} satisfies Record<string, () => Promise<Source>>;

type SourceName = keyof typeof SOURCES;
export const SOURCE_NAMES = Object.keys(SOURCES) as SourceName[];
