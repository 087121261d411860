/** Tells a secret from what else follows the word "password": a placeholder, a type, code or prose. */

const PLACEHOLDER =
  /^(?:\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?|\d)$|\$env:|#?\{|<|%[a-z({]|%[A-Z_]+%|\[[A-Za-z _-]+\]?$|\[REDACTED\]|(?:your|my)[-_ ][a-z_ -]+$|[*xX•.…_#-]+$)|(?:\.\.\.|…|\*{3}|xxxx|XXXX)$/;
const STAND_IN =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|[01]|string|str|text|bytes|number|int|bool|boolean|any|unknown|required|optional|empty|unset|hidden|redacted|masked|example|placeholder|todo|value|include|omit|same-origin|inherit|read|write|(?:[a-z]+[-_ ])*(?:pass(?:word|wd|phrase)?|pwd|secret|token|key)(?:[-_ ]here)?)$/i;
const CODE = /^[&*!(]*[A-Za-z_$][\w$]*(?:[([<]|(?:\??\.|->|::)[A-Za-z_$][\w$]*(?:$|[.([!?)-]))|^[&*]+[a-z_]+$/;
const PATH_OR_URL = /^(?:~|\.{1,2})?\/[a-z_.-]+(?:\/|$)|^[a-z]+:\/\/|^[A-Z]:\\/;
const TECHNICAL_WORD =
  /^(?:(?:utf|sha|md|base|argon|pbkdf|aes|rsa|hs|rs|es|oauth|ntlmv?|ipv|u?int|v)-?\d+[a-z]{0,2}|\d+-?[a-z]+)(?:-[a-z]+)*$/i;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value) || STAND_IN.test(value);

export const isLiteral = (value: string): boolean =>
  !isPlaceholder(value) && !CODE.test(value) && !PATH_OR_URL.test(value);

/** Holds a digit or a symbol in a way that words, numbers of things and constants do not. */
export const looksChosen = (value: string): boolean =>
  value.length >= 5 &&
  isLiteral(value) &&
  /\d|\w[!@#$%^&*+]+\w|[!@#$%^&*]$/.test(value) &&
  !TECHNICAL_WORD.test(value) &&
  !/^[A-Z]+(?:_[A-Z\d]+)+$/.test(value);

/** Long and mixed enough to have come from a generator. */
export const looksGenerated = (value: string): boolean =>
  (value.length >= 8 && /[A-Za-z]/.test(value) && looksChosen(value)) ||
  (value.length >= 20 && isLiteral(value) && (value.match(/[a-z][A-Z]/g)?.length ?? 0) >= value.length / 6);

/** Judges `name = value` by how strongly the name promises a secret and how literally the value is written. */
export function isAssignedSecret(value: string, match: RegExpExecArray): boolean {
  const { name = '', sign = '', bare } = match.groups ?? {};
  const before = match.input.slice(Math.max(0, match.index - 40), match.index);
  const fullName = (/[\w-]*$/.exec(before)?.[0] ?? '') + name;
  const isVariable = /^[A-Z\d_]+$/.test(fullName);
  if (
    isPlaceholder(value) ||
    /^(?:OLD)?PWD$|^PASS$|(?:ask|by|com|sur)pass$|pub(?:lic|lishable)?[_-]?key$/i.test(fullName)
  )
    return false;
  if (/^key$/i.test(name) && !/^TACIT_/.test(fullName)) {
    const isCredential = /(?:api|access|secret|private|sign|crypt|master|auth|account|license|app|client)/i;
    const inQuery = /[?&]$/.test(before) && value.length >= 20;
    return (isCredential.test(fullName) || inQuery || (isVariable && value.length >= 16)) && looksGenerated(value);
  }
  const isPassword = /pass(?:w|ph)|pwd/i.test(name) || (isVariable && /[A-Z]_(?:PASS|SECRET|KEY)$/.test(fullName));
  if (!isPassword) {
    const isSpelledOut = isVariable && sign === '=' && value.length >= 8 && isLiteral(value);
    const isQuotedSecret = /secret/i.test(name) && bare === undefined && value.length >= 6;
    return !/\s/.test(value) && (looksGenerated(value) || isSpelledOut || isQuotedSecret);
  }
  if (bare === undefined) return !/^\s|\bpass(?:word|phrase)s?\b/i.test(value) && !PATH_OR_URL.test(value);
  if (looksChosen(value)) return true;
  if (!isLiteral(value) || !/^[\p{L}\d]/u.test(value) || /pass|pwd/i.test(value)) return false;
  const after = match.input.slice(match.index + match[0].length, match.index + match[0].length + 2);
  const isYamlLine = sign === ': ' && /^(?:\r?\n|$)/.test(after) && /^[^A-Z]{4,}$/.test(value);
  return isYamlLine || (sign === '=' && (isVariable || !/^[,)]/.test(after)));
}
