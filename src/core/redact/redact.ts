import { SECRET_RULES, type SecretRule } from './rules.js';

export const MASK = '[REDACTED]';

type Span = [start: number, end: number];

const RULES = SECRET_RULES.map((rule) => ({ rule, keywords: new RegExp(rule.keywords, 'i') }));
const ANY_KEYWORD = new RegExp(SECRET_RULES.map((rule) => rule.keywords).join('|'), 'i');

/** A tag alone between backticks is being talked about, not used. */
const PRIVATE_TAG = /(?<!`)<\/?private\s{0,8}>|<\/?private\s{0,8}>(?!`)/gi;

function* findSecrets(text: string, { pattern, confirm }: SecretRule): Generator<Span> {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { secret, quoted, bare } = match.indices?.groups ?? {};
    const span = secret ?? quoted ?? bare ?? [match.index, pattern.lastIndex];
    const value = text.slice(...span);
    if (!text.startsWith(MASK, span[0]) && (confirm?.(value, match) ?? true)) yield span;
    // A harmless value may hold a secret of its own, as in `key: "password=b"`.
    else if (span[0] > match.index && (quoted || value.length < 100)) pattern.lastIndex = span[0];
  }
}

function maskOnce(text: string, maskFor: (secret: string) => string): string {
  if (!ANY_KEYWORD.test(text)) return text;
  const spans = RULES.flatMap(({ rule, keywords }) => (keywords.test(text) ? [...findSecrets(text, rule)] : []));
  let masked = '';
  let position = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (end <= position) continue;
    const mask = maskFor(text.slice(Math.max(start, position), end));
    masked += start >= position ? text.slice(position, start) + mask : mask.slice(MASK.length);
    position = end;
  }
  return masked + text.slice(position);
}

function maskAll(text: string, maskFor: (secret: string) => string): string {
  // A mask can uncover a second secret that was joined to the first.
  for (let round = 0; round < 4; round++) {
    const masked = maskOnce(text, maskFor);
    if (masked === text) break;
    text = masked;
  }
  return text;
}

/** Replaces each secret with `[REDACTED]` and keeps the words around it. Masking twice changes nothing more. */
export const maskSecrets = (text: string): string => maskAll(text, () => MASK);

/** For source files: every line keeps its number, also after a secret of several lines. */
export const maskSecretsKeepingLines = (text: string): string =>
  maskAll(text, (secret) => MASK + secret.replace(/[^\n]+/g, ''));

function dropPrivateSpans(text: string): string {
  let kept = '';
  let position = 0;
  let depth = 0;
  for (const tag of text.matchAll(PRIVATE_TAG)) {
    if (!tag[0].startsWith('</')) {
      if (depth++ === 0) kept += text.slice(position, tag.index);
    } else if (depth > 0 && --depth === 0) {
      position = tag.index + tag[0].length;
    }
  }
  return depth > 0 ? kept : kept + text.slice(position);
}

/** What may be stored or logged of a text: no `<private>` span (an unclosed one runs to the end) and no secret. */
export const redact = (text: string): string => maskSecrets(dropPrivateSpans(text));
