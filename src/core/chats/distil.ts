import type { Kind, Scope } from '../memory/memory.js';
import type { ChatMessage } from './chat.js';
import { DISTIL_RULES, EVERY_PROJECT, INSTRUCTION, mentionsProjects, type DistilRule } from './distil-rules.js';
import { blankQuotations, proseLines, splitSentences, typedLines } from './own-words.js';

export interface Distilled {
  text: string;
  kind: Kind;
  scope: Scope;
}

/** A longer message is mostly pasted, so only its first line counts. */
const MAX_TYPED_CHARACTERS = 2000;
const MAX_MESSAGE_CHARACTERS = 20_000;
const MAX_SENTENCE_CHARACTERS = 500;
const MAX_PER_MESSAGE = 8;

const FILLER =
  /^(?:[-*•] |\d\. |(?:ok(?:ay)?|alright|also|and|but|so|oh|please|pls|no|nope|yes|yeah|actually|btw|by the way|thanks|great|good|cool|hey|just|then|one more thing|important|that's wrong|wrong)\b[,:!]? (?:[-–—] )?)+/i;
const HEDGE =
  /\b(?:maybe|might|perhaps|probably|possibly|likely|i think|i guess|not sure|could be|seems?|for now|for the moment|today|yet|this once|this time|temporarily|lol|kidding)\b/i;
const ONLY_THIS_CHAT = /\b(?:for|in) (?:the rest of )?this (?:chat|conversation|session|task)\b/i;
/** Means nothing outside the conversation. */
const POINTS_BACK =
  /^(?:it|this|that|these|those)\b(?! (?:repo|project|codebase|service|app|team))|\b(?:with|on|do|use|like) (?:it|this|that|those|them|option \w+|your \w+|the (?:first|second|third|last|other|former|latter)(?: \w+)?)(?:[.,!]|$| for | because | again| from now)/i;
/** A reproach, not a request. */
const REMINDS = /^(?:i|you) (?:already |just )?(?:asked|told|said|promised)\b/i;
const RETRACTS =
  /^(?:\w+[,.]? ){0,3}?(?:scratch that|strike that|forget (?:that|it)|never ?mind|i take that back|just kidding)\b|^(?:actually,? no|no,? wait|wait,? no)\b/i;
const REASON = /^(?:because|otherwise|that way|the reason|reason:|the fix)\b/i;
const ORDER = /\b(?:always|never|prefer|don't|do not|i (?:like|want))\b|^use /i;

function ownSentences(role: ChatMessage['role'], text: string): string[] {
  if (role === 'assistant') return proseLines(text.replaceAll('**', '')).flatMap(splitSentences);
  const lines = typedLines(text).filter((line) => line !== '');
  const typed = lines.join('').length > MAX_TYPED_CHARACTERS ? lines.slice(0, 1) : lines;
  return spreadListHeading(typed).flatMap(splitSentences);
}

/** "Remember these:" applies to each line of the list under it. */
function spreadListHeading(lines: string[]): string[] {
  let heading = '';
  return lines.map((line, index) => {
    const item = /^(?:[-*•]|\d+[.)]) +(.*)/.exec(line)?.[1];
    if (heading && (item !== undefined || lines[index - 1]?.endsWith(':'))) return `${heading} ${item ?? line}`;
    heading = /^(?:please )?(?:remember|from now on|going forward)\b.{0,30}:$/i.test(line)
      ? line.replace(/ (?:these|a few|two|three)\b.*:/i, ':')
      : '';
    return line;
  });
}

/** The same length as the sentence, in lower case and without its quotations. */
const plain = (sentence: string): string => blankQuotations(sentence).replace(/[A-Z]+/g, (run) => run.toLowerCase());

function findRule(sentence: string, role: ChatMessage['role']): DistilRule | undefined {
  const said = plain(sentence);
  const scope = mentionsProjects(said) ? EVERY_PROJECT.exec(said) : null;
  const rest = scope?.index === 0 ? said.slice(scope[0].length).replace(/^(?: we're in)?[,:]? /, '') : said;
  const rule = DISTIL_RULES.find(
    (each) => (each.role ?? role) === role && each.cues.some((cue) => rest.includes(cue)) && each.pattern.test(rest),
  );
  if (rule ?? (role !== 'user' || rest === said)) return rule;
  return INSTRUCTION.test(rest)
    ? { name: 'every project', kind: 'preference', cues: [], pattern: EVERY_PROJECT }
    : undefined;
}

function distilSentence(spoken: string, role: ChatMessage['role']): Distilled | undefined {
  const sentence = spoken.replace(FILLER, '');
  const rule = sentence.length <= MAX_SENTENCE_CHARACTERS ? findRule(sentence, role) : undefined;
  if (!rule) return undefined;
  const unquoted = plain(sentence);
  const isPoliteRequest = rule.explicit && /^(?:can|could|would) you/i.test(sentence);
  if ((unquoted.endsWith('?') && !isPoliteRequest) || unquoted.endsWith(':')) return undefined;
  if (!rule.explicit && HEDGE.test(unquoted)) return undefined;
  const body = sentence.slice(rule.pattern.exec(unquoted)?.groups?.lead?.length ?? 0).replace(/\?$/, '.');
  if (body.split(' ').length < (rule.explicit ? 2 : 3) || POINTS_BACK.test(body) || REMINDS.test(body))
    return undefined;
  const scope = ONLY_THIS_CHAT.test(unquoted) ? 'session' : EVERY_PROJECT.test(unquoted) ? 'user' : 'repo';
  return {
    text: body.replace(/^[a-z]+(?=[ ,'])/, (word) => word.charAt(0).toUpperCase() + word.slice(1)),
    kind: rule.kind === 'context' ? kindOfNote(body, scope) : rule.kind,
    scope: role === 'user' ? scope : 'repo',
  };
}

const kindOfNote = (text: string, scope: Scope): Kind =>
  findRule(text, 'user')?.kind ?? (scope === 'user' || ORDER.test(text) ? 'preference' : 'context');

/** The explicit requests, decisions, corrections and root causes in a message. In doubt, it finds nothing. */
export function distil(message: Pick<ChatMessage, 'role' | 'text'>): Distilled[] {
  const text = message.text.slice(0, MAX_MESSAGE_CHARACTERS).replaceAll('’', "'");
  const lower = text.toLowerCase();
  const mayApply = ({ role = message.role, cues }: DistilRule): boolean =>
    role === message.role && cues.some((cue) => lower.includes(cue));
  if (!DISTIL_RULES.some(mayApply) && !(message.role === 'user' && mentionsProjects(lower))) return [];
  const sentences = ownSentences(message.role, text);
  return sentences
    .flatMap((sentence, index) => {
      const found = distilSentence(sentence, message.role);
      const next = sentences[index + 1] ?? '';
      if (!found || RETRACTS.test(next)) return [];
      return REASON.test(next) && next.length <= MAX_SENTENCE_CHARACTERS
        ? { ...found, text: `${found.text} ${next}` }
        : found;
    })
    .slice(0, MAX_PER_MESSAGE);
}
