import { isAssignedSecret, isLiteral, isPlaceholder, looksChosen, looksGenerated } from './values.js';

export interface SecretRule {
  name: string;
  /** Alternatives, as a pattern, of which every match holds one. Most texts hold none and skip the rule. */
  keywords: string;
  /**
   * Masks the group `secret`, `quoted` or `bare`, or else the whole match. To stay linear, a repeat is bounded
   * unless it ends the pattern.
   */
  pattern: RegExp;
  confirm?: (value: string, match: RegExpExecArray) => boolean;
}

const VALUE = String.raw`(?:\\?(?<quote>["'\x60])(?<quoted>(?:(?!\\?\k<quote>)[^\n]){1,4096})\\?\k<quote>|["']?(?<bare>(?:(?!&\w{1,32}=)[^\s"'\x60,;]){1,4096}(?<![.:)\]}\\])))`;
const followedByValue = (lead: string, flags = 'i'): RegExp => new RegExp(lead + VALUE, `gd${flags}`);

/** Tokens that their issuer marks with a prefix. Covers secretlint's recommended preset. */
const token = (name: string, prefix: string, rest: string): SecretRule => ({
  name,
  keywords: prefix,
  pattern: new RegExp(String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nt]))(?:${prefix})${rest}`, 'gd'),
  confirm: (value) => !/x{8}|X{8}/.test(value) && /[A-Z\d]/.test(value.slice(4)),
});

export const SECRET_RULES: SecretRule[] = [
  token('AWS access key', 'A3T[A-Z\\d]|AKIA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA|ASIA', '[A-Z\\d]{16}\\b'),
  token('GitHub', 'gh[pousr]_|github_pat_', '\\w{20,}'),
  token('GitLab', 'gl(?:pat|ptt|rt|dt|cbt)-', '[\\w-]{20,}'),
  token('OpenAI and Anthropic', 'sk-', '(?=[\\w-]{0,40}[A-Za-z\\d]{12}|proj-|ant-)[\\w-]{20,}'),
  token('Stripe', '[sr]k_(?:live|test)_|whsec_', '[A-Za-z\\d]{10,}'),
  token('Slack', 'xox[abeoprs]-|xapp-', '[A-Za-z\\d-]{10,}'),
  token('Google', 'AIza|GOCSPX-|ya29\\.', '[\\w-]{24,}'),
  token('npm and PyPI', 'npm_(?!config_|package_)|pypi-(?=AgE)', '[\\w-]{36,}'),
  token('SendGrid', 'SG\\.', '[\\w-]{16,128}\\.[\\w-]{16,}'),
  token('Shopify', 'shp(?:pa|ca|at|ss)_', '[A-Za-z\\d]{32,}'),
  token('Linear', 'lin_api_', '\\w{32,}'),
  token('1Password', 'ops_ey', '[\\w+/=]{100,}'),
  token('Vault', 'hv[sbr]\\.', '[\\w-]{24,}'),
  token('other issuers', 'hf_|gsk_|xai-|pplx-|do[por]_v1_|dapi|sbp_|ntn_|glsa_', '[A-Za-z\\d]{27}[\\w-]*'),
  token('Grafana Cloud', 'glc_', '[A-Za-z\\d+/]{32,}=*'),
  token('Vercel and Cloudflare', 'vc[piark]_|cf(?:k|ut|at)_', '[A-Za-z\\d]{20,}'),
  token('Docker, Figma and Tailscale', 'dckr_pat_|figd_|tskey-', '[\\w-]{27,}'),
  token('Tacit key', 'tacit-key-', '[\\da-fA-F]{64}'),
  // A Tacit identity goes on with its signing key.
  token('age identity', 'AGE-SECRET-KEY-', '[A-Z\\d-]{50,}(?:\\.[\\da-f]{64})?'),
  token('JSON Web Token', 'eyJ', '[\\w-]{8,1024}\\.ey[\\w-]{8,}(?:\\.[\\w-]*)?'),
  {
    name: 'private key block',
    keywords: 'PRIVATE KEY',
    // Without its last line, as when a paste was cut short, the block ends with the last run of base64.
    pattern:
      /-----BEGIN[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){16,20000}-----END[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----|(?:(?:[\s>]|\\[rn]){0,40}(?:[A-Za-z\d+/=]{16,}|(?:Proc-Type|DEK-Info): \S+)){1,400})/dg,
  },
  {
    name: 'webhook URL',
    keywords: 'hooks\\.slack|api/webhooks',
    pattern: /(?:hooks\.slack\.com\/[a-z]{1,12}|discord(?:app)?\.com\/api\/webhooks)\/(?<secret>[\w/-]{16,})/dgi,
  },
  {
    name: 'password in a URL',
    keywords: '://[^\\s/]{0,256}:',
    pattern: /:\/\/[^\s:/]{0,256}:(?!\d{1,5}[/?])(?<secret>[^\s/"<>]{1,256}|[^\s@"<>]{1,256})@(?=[\w[$<{/])/dg,
    confirm: (value) => !isPlaceholder(value),
  },
  {
    name: 'token in a URL',
    keywords: '://[\\w-]{20}',
    pattern: /:\/\/(?<secret>[\w-]{20,256})(?::x-oauth-basic|:)?@/dg,
    confirm: looksGenerated,
  },
  {
    name: 'signed URL',
    keywords: 'sig=|signature=',
    pattern: /[?&;-]sig(?:nature)?=(?<secret>[\w%+/=-]{20,})/dgi,
  },
  {
    name: 'authorization header',
    keywords: 'authorization',
    pattern: /authorization["']?[ \t]{0,4}[:=,][ \t]{0,4}["'`]?(?:[a-z-]{3,10} )?(?<secret>[\w.~+/=-]{8,})/dgi,
    confirm: (value, match) => looksGenerated(value) || (/basic /i.test(match[0]) && /[a-z][A-Z]/.test(value)),
  },
  {
    name: 'bearer token',
    keywords: 'bearer ',
    pattern: /\bbearer (?<secret>[\w.~+/=-]{15,}[\w=])/dgi,
    confirm: looksGenerated,
  },
  {
    name: 'cookie header',
    keywords: 'cookie: ',
    pattern: /\bcookie: (?<secret>[\w.-]{1,64}=[^\s"'`;]{1,4096}(?:; [\w.-]{1,64}=[^\s"'`;]{1,4096}){0,50})/dgi,
    confirm: (value) => value.split(/[=;]/).some((part) => part.length >= 16 && looksGenerated(part)),
  },
  {
    name: 'assignment',
    keywords: '(?:pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?|auth|credentials?)[\\\\"\'\\]* \\t]{0,12}[:=]',
    pattern: followedByValue(
      String.raw`(?<name>pass(?:word|wd|phrase)?|pwd|secret(?:_key_base)?|token|key|(?<![a-z])auth|credentials?)(?:\\?["']\]?|\*\*)?(?<sign>[ \t]{0,8}(?:: ?(?:str|string) ?=|:=|=>|=(?![=~])|:(?![:/])(?:\*\*)?)[ \t]{0,8})`,
    ),
    confirm: isAssignedSecret,
  },
  {
    name: 'XML element',
    keywords: '(?:password|secret|token|apikey)>',
    pattern: /<\w{0,20}(?:password|secret|token|apikey)>(?<secret>[^<\s]{4,512})<\//dgi,
    confirm: isLiteral,
  },
  {
    name: 'flag',
    keywords: '-(?:pass(?:word|wd|phrase)?|secret|token|key) ',
    pattern: followedByValue(
      String.raw`--(?:[a-z]{1,12}-){0,3}(?:pass(?:word|wd|phrase)?|secret|token|(?:api|access|secret)-key) (?!-)`,
    ),
    confirm: (value, match) => looksChosen(value) || (isLiteral(value) && /["']/.test(match.groups?.quote ?? '')),
  },
  {
    name: 'short password flag',
    keywords: 'mysql|mariadb|sshpass|redis-cli|docker login|mongo',
    pattern: followedByValue(
      String.raw`\b(?:(?:mysql|mariadb)[^\n|;&]{0,200}? -p(?! )|sshpass -p ?|redis-cli[^\n|;&]{0,200}? -a |(?:docker login|mongo(?:sh|dump|restore) )[^\n|;&]{0,200}? -p )`,
      '',
    ),
    confirm: isLiteral,
  },
  {
    name: 'user and password flag',
    keywords: ' -u |-user[ =]',
    pattern: /(?: -u |--(?:proxy-)?user[ =])["']?[\w.@-]{1,64}:(?<secret>[^\s"'`]{3,})/dg,
    confirm: (value, match) =>
      isLiteral(value) &&
      !/^\d+$/.test(value) &&
      (looksChosen(value) || match.input.slice(Math.max(0, match.index - 200), match.index).includes('curl')),
  },
  {
    name: 'SQL or netrc password',
    keywords: 'identified |password ',
    pattern: followedByValue(
      String.raw`\b(?:identified (?:with \w{1,32} )?by (?=')|(?:with|encrypted|login) password (?=')|machine \S{1,256}\s{1,9}login \S{1,64}\s{1,9}password )`,
    ),
    confirm: isLiteral,
  },
  {
    name: 'password in prose',
    keywords: 'pass(?:word|phrase|code) ',
    pattern: followedByValue(
      String.raw`\bpass(?:word|phrase|code) (?:(?<verb>(?:(?:for|of|on|to) (?:[\w./@-]{1,40} ){1,4}?)?(?:is|was|to)(?: now| still| set to)?):? )?`,
    ),
    confirm: (value, { groups }) =>
      looksChosen(value) || (groups?.verb !== undefined && /["']/.test(groups.quote ?? '') && isLiteral(value)),
  },
  {
    name: 'key in prose',
    keywords: '(?:key|token|secret):? ',
    pattern: followedByValue(
      String.raw`\b(?:(?:api|access|secret|private|signing|encryption|recovery|master|license|tacit|store) key|token|secret)(?: (?:for|of) (?:[\w./@-]{1,40} ){1,4}?(?=is|was)| |(?=:))(?:(?:is|was|to)(?: now)?)?:? ?(?=["'\x60]?[\w+/=.-]{12})`,
    ),
    confirm: (value) => looksGenerated(value) && /^[\w+/=.-]+$/.test(value),
  },
];
