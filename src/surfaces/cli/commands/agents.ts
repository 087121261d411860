import { type Commands, defineCommand } from '../command.js';

export const commands: Commands = {
  mcp: defineCommand({
    summary: 'Serve the MCP tools on standard input and output',
    examples: ['mcp'],
    async run({ terminal }) {
      if (terminal.canAsk)
        terminal.note(
          'Waiting for an MCP client on standard input. `tacit setup` has your agents start this. Ctrl+C stops it.',
        );
      await (await import('../../mcp/serve.js')).serveMcp();
    },
  }),
  hook: defineCommand({
    summary: "Answer an agent's hook. Setup tells agents to run this",
    details:
      "Clients: claude, copilot, codex, gemini, cursor. Events: start, prompt, tool, stop, end, compact. It reads the client's JSON from standard input, prints the client's JSON or nothing, and always exits 0.",
    args: '<client> <event>',
    examples: ['hook claude prompt'],
    run: async ({ args }) => (await import('../../hooks/run.js')).runHook(args),
  }),
};
