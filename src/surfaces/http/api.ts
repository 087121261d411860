import { Hono, type HonoRequest } from 'hono';
import * as z from 'zod/mini';
import { messageOf, TacitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { validate } from '../../core/validate.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { readAtMost } from '../read-at-most.js';
import { needsConsent } from './consent.js';
import { openApiDocument } from './openapi.js';
import { callRemote, remoteOperation } from './remote.js';
import { inputFromQuery, SHORTCUTS } from './shortcuts.js';

/** Hono's `bodyLimit` fails on a chunked body unless the process's global `Request` is replaced. */
async function inputFromBody({ raw }: HonoRequest): Promise<unknown> {
  // Cancelling would close the connection before the refusal is sent.
  const bytes = await readAtMost(LIMITS.lineBytes, 'The request', raw.body!.values({ preventCancel: true }));
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim() || '{}');
  } catch (cause) {
    throw new TacitError('invalid_input', `The request is not JSON in UTF-8: ${messageOf(cause)}.`, { cause });
  }
}

/** The routes that give or take data. */
export function createApi(workspace: Workspace): Hono {
  const callerOf = (request: HonoRequest): Workspace =>
    workspace.as({
      surface: 'http',
      author: validate(z.enum(['user', 'agent']), request.header('tacit-author') ?? 'user', 'Tacit-Author'),
      session: request.header('tacit-session') || undefined,
    });

  const api = new Hono();
  api.get('/openapi.json', async (context) => context.json(await openApiDocument(new URL(context.req.url).origin)));
  for (const [path, name] of Object.entries(SHORTCUTS)) {
    api.get(path, async (context) => {
      const input = inputFromQuery(await remoteOperation(name), context.req.queries());
      return context.json(await callRemote(callerOf(context.req), name, input));
    });
  }
  api.post('/api/:name', async (context) => {
    const name = context.req.param('name');
    const [operation, asked] = [await remoteOperation(name), callerOf(context.req)];
    const fromAgent = asked.caller.author === 'agent';
    if (fromAgent && operation.effect !== 'read' && operation.effect !== 'write')
      throw new TacitError('not_permitted', `${name} is for people, and this request comes from an agent.`);
    const input = await inputFromBody(context.req);
    // An agent cannot agree, and its tombstones are refused one by one.
    if (!fromAgent && needsConsent(name, operation, input) && context.req.query('yes') !== 'true')
      throw new TacitError('needs_confirmation', `${name} needs the user's confirmation.`, { hint: 'Add ?yes=true.' });
    return context.json(await callRemote(asked, name, input));
  });
  return api;
}
