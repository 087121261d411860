export type ErrorCode =
  | 'invalid_input'
  | 'too_large'
  | 'not_found'
  | 'ambiguous'
  | 'conflict'
  | 'not_permitted'
  | 'needs_confirmation'
  | 'no_project'
  | 'no_session'
  | 'disabled'
  | 'key_missing'
  | 'key_wrong'
  | 'store_damaged'
  | 'store_missing'
  | 'store_too_new'
  | 'store_busy'
  | 'store_replaced'
  | 'disk_full'
  | 'unavailable'
  | 'internal';

/** A failure that a caller can act on: a stable code, the cause in words, and what to do next. */
export class TacitError extends Error {
  override readonly name = 'TacitError';
  readonly hint: string | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options: { hint?: string; cause?: unknown } = {},
  ) {
    super(message, { cause: options.cause });
    this.hint = options.hint;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system, SQLite or Tacit error. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

export const FAILED_CHECK = 'part of it fails its integrity check';

export function damaged(store: string, detail: string, cause?: unknown): TacitError {
  return new TacitError('store_damaged', `${store} is damaged: ${detail}.`, {
    hint: 'Nothing was changed. Run `tacit doctor --recover` to rebuild it from its backup.',
    cause,
  });
}

/** The key is checked before a store is opened, so a page that fails authentication means damage. */
export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '');

export function toTacitError(error: unknown): TacitError {
  if (error instanceof TacitError) return error;
  if (
    ['ENOSPC', 'EDQUOT', 'EFBIG', 'SQLITE_FULL', 'SQLITE_IOERR_WRITE', 'SQLITE_IOERR_SHMSIZE'].includes(
      codeOf(error) ?? '',
    )
  ) {
    return new TacitError('disk_full', 'The disk is full or refused the write. What was saved before is intact.', {
      hint: 'Free some space and try again.',
      cause: error,
    });
  }
  if (isDamage(error)) return damaged('A store', FAILED_CHECK, error);
  return new TacitError('internal', messageOf(error), { hint: 'Run `tacit doctor`.', cause: error });
}

/** The message and the next step as one piece of text. */
export function explain(error: unknown): string {
  const { message, hint } = toTacitError(error);
  return hint ? `${message} ${hint}` : message;
}
