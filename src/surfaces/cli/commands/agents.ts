import { type Commands, defineCommand } from '../command.js';

export const commands: Commands = {
  setup: defineCommand({
    summary: "Connect your coding agents and this repository's git hooks",
    details:
      'It shows what it will change and asks first. With no client named, it connects those that are installed: copilot, claude, codex, gemini, cursor, windsurf, zed, opencode, cline.',
    args: '[client...]',
    options: {
      remove: { type: 'boolean', description: 'Undo it. With clients named, only for those. Memories stay' },
      'dry-run': { type: 'boolean', description: 'Only show what would change' },
    },
    confirms: true,
    examples: ['setup', 'setup claude codex --yes', 'setup --remove'],
    run: async (invocation) => (await import('./agents/setup.js')).runSetup(invocation),
  }),
  instructions: defineCommand({
    summary: 'Keep top memories in an instructions file, for agents without hooks',
    details:
      'The file is .github/instructions/tacit.instructions.md, which git is told to ignore (local), .github/copilot-instructions.md (copilot) or AGENTS.md (agents). With none named, it refreshes those chosen before.',
    args: '[local|copilot|agents]',
    options: {
      remove: { type: 'boolean', description: 'Take the block out again' },
      template: { type: 'boolean', description: 'Only print the recommended instructions, without memories' },
    },
    confirms: true,
    examples: ['instructions local', 'instructions --remove', 'instructions --template'],
    run: async (invocation) => (await import('./agents/instructions.js')).runInstructions(invocation),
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
