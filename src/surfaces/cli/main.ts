const argv = process.argv.slice(2);

// Hooks and the MCP server skip the rest of the command line's machinery, since an agent waits for them to start.
async function main(): Promise<number | void> {
  if (argv[0] === 'hook' && argv.length > 1 && !argv.includes('--help') && !argv.includes('-h'))
    return (await import('../hooks/run.js')).runHook(argv.slice(1));
  if (argv.join(' ') === 'mcp' && !process.stdin.isTTY) return (await import('../mcp/serve.js')).serveMcp();
  return (await import('./run.js')).runCli(argv);
}

void main().then((code) => {
  if (code) process.exitCode = code;
});
