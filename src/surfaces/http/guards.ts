import { randomBytes } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { timingSafeEqual } from 'hono/utils/buffer';
import { TacitError } from '../../core/errors.js';
import { failureOf } from './messages.js';

/** Any port, so that a forwarded one works. A rebound DNS name cannot take this form. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export const newToken = (): string => randomBytes(32).toString('base64url');

export const sameOriginOnly: MiddlewareHandler = async ({ req }, next) => {
  const [host = '', origin] = [req.header('host'), req.header('origin')];
  if (!LOOPBACK_HOST.test(host))
    throw new TacitError('not_permitted', 'The Host header names another site.', { hint: 'Use 127.0.0.1.' });
  if (origin !== undefined && origin !== `http://${host}`)
    throw new TacitError('not_permitted', 'Requests from other sites are refused.');
  await next();
};

export const requireToken =
  (token: string): MiddlewareHandler =>
  async (context, next) => {
    const [, given = ''] = /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '') ?? [];
    if (await timingSafeEqual(token, given)) return next();
    const error = new TacitError('not_permitted', 'The token is missing or wrong.', {
      hint: 'Send the token that `tacit serve` printed as "Authorization: Bearer <token>".',
    });
    return context.json({ error: failureOf(error) }, 401, { 'WWW-Authenticate': 'Bearer' });
  };

const [SELF, NONE] = [["'self'"], ["'none'"]];

export const strictHeaders: MiddlewareHandler = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
});

/** A browser would otherwise keep decrypted answers in its cache on disk. */
export const neverCached: MiddlewareHandler = async (context, next) => {
  await next();
  context.header('Cache-Control', 'no-store');
};
