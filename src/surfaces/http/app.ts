import { Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, TacitError } from '../../core/errors.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { createApi } from './api.js';
import { neverCached, requireToken, sameOriginOnly, strictHeaders } from './guards.js';
import { failureOf } from './messages.js';
import { createPages } from './pages.js';

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  invalid_input: 400,
  no_project: 400,
  no_session: 400,
  not_permitted: 403,
  disabled: 403,
  not_found: 404,
  ambiguous: 409,
  conflict: 409,
  too_large: 413,
  needs_confirmation: 428,
  store_busy: 503,
  store_replaced: 503,
  unavailable: 503,
  disk_full: 507,
};

/** Each of the `tickets` leads to the token once. */
export function createApp(workspace: Workspace, token: string, tickets: Set<string>): Hono {
  return new Hono()
    .use(strictHeaders, neverCached, sameOriginOnly)
    .get('/launch/:ticket', (context) =>
      context.redirect(tickets.delete(context.req.param('ticket')) ? `/?token=${token}` : '/'),
    )
    .route('/', createPages())
    .use(requireToken(token))
    .route('/', createApi(workspace))
    .notFound(({ req }) => {
      throw new TacitError('not_found', `There is no route ${req.method} ${req.path.slice(0, 80)}.`, {
        hint: 'Operations take POST. See /openapi.json.',
      });
    })
    .onError((thrown, context) => {
      const error = failureOf(thrown);
      return context.json({ error }, STATUSES[error.code] ?? 500);
    });
}
