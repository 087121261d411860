import { TacitError } from '../../../core/errors.js';
import { type Commands, defineCommand, type Invocation } from '../command.js';
import { stopSignal } from '../../stop-signal.js';

const USUAL_PORT = 8224;
const HIGHEST_PORT = 65_535;

function portFrom(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= HIGHEST_PORT) return Number(text);
  throw new TacitError('invalid_input', `"${text}" is not a port.`, {
    hint: `Give a number from 0 to ${HIGHEST_PORT}.`,
  });
}

async function serve({ args, terminal, workspace }: Invocation, usualPort: number, open: boolean): Promise<void> {
  const port = args[0] === undefined ? usualPort : portFrom(args[0]);
  const { startServer } = await import('../../http/serve.js');
  const server = await startServer(await workspace(), port);
  const stopped = stopSignal();
  terminal.show({ url: server.url }, () => server.url);
  if (open) {
    const { openInBrowser } = await import('../../../adapters/browser.js');
    if (!(await openInBrowser(server.launchUrl(), process.env))) terminal.note('Open that address in a browser.');
  }
  if (terminal.hasPerson) terminal.note('Press Ctrl+C to stop.');
  await stopped;
  await server.close();
}

export const commands: Commands = {
  ui: defineCommand({
    summary: 'Open the web app in your browser',
    args: '[port]',
    details: 'It takes a free port unless you name one, and runs until you stop it.',
    examples: ['ui'],
    run: (invocation) => serve(invocation, 0, true),
  }),
  serve: defineCommand({
    summary: 'Serve the HTTP API and the web app on 127.0.0.1',
    args: '[port]',
    details: `The port is ${USUAL_PORT} unless you name one; 0 takes a free one. Requests send the printed token as a bearer token.`,
    examples: ['serve', 'serve 0'],
    run: (invocation) => serve(invocation, USUAL_PORT, false),
  }),
};
