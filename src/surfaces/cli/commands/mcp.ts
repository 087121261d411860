import { type Commands, defineCommand } from '../command.js';

export const commands: Commands = {
  mcp: defineCommand({
    summary: 'Serve the MCP tools on standard input and output',
    examples: ['mcp'],
    run: async () => (await import('../../mcp/serve.js')).serveMcp(),
  }),
};
