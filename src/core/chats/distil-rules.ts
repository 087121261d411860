import type { Kind } from '../memory/memory.js';
import type { ChatMessage } from './chat.js';

export interface DistilRule {
  name: string;
  /** Whose words count. An assistant proposes and promises, so only its findings do. */
  role?: ChatMessage['role'];
  kind: Kind;
  /** Every match holds one of these. Compiling all the patterns would take a stop hook longer than its other work. */
  cues: string[];
  /** Tested on a sentence in lower case, without its opening filler. What the group `lead` matches is left out of the memory. */
  pattern: RegExp;
  /** The user asked in so many words, so hedges and a question mark do not count against it. */
  explicit?: boolean;
}

const VERB =
  '(?:use|run|add|write|put|keep|make|ask|check|commit|push|force-push|merge|rebase|squash|edit|touch|change|modify|delete|remove|call|import|export|return|throw|log|store|include|prefer|prefix|name|format|test|mock|deploy|create|update|wrap|validate|pin|install|set|pass|send|show|start|follow|avoid|leave|sign|skip|disable|hard-?code|expose|print|respond|reply|answer|explain|give|document|handle|escape|sort|open|bump|release|rely|assume|read|cache|retry|build|generate|declare|lint)';
const HABIT = String.raw`(?:always|never|(?:do not|don't|dont) ever)`;
const FROM_NOW = '(?:from now on|from here on(?: out)?|henceforth)';
const IN_PROJECT = String.raw`in (?:this|our) (?:repo|repository|project|codebase|code base|team)\b`;
/** In an order, a bare "here" means the code at hand. After "we" it means the project. */
const HERE = String.raw`(?:here\b|${IN_PROJECT})`;

export const mentionsProjects = (text: string): boolean => /repo|project|codebase|workspace|globally/.test(text);

export const EVERY_PROJECT =
  /\b(?:(?:across|in|for|on) (?:all|every|any|each)(?: one)?(?: of)?(?: my| our)? (?:repo|repositor|project|codebase|workspace)\w*\b(?! (?:(?:in|of|under|inside) (?:the|this|that)\b|packages?\b|folders?\b|files?\b|below|above|listed))|(?:whatever|whichever|no matter (?:what|which)|regardless of(?: the)?) (?:repo|project)\w*)|^globally,/;

/** After "in all my projects", what makes a standing rule and not a complaint, a question or a search. */
export const INSTRUCTION = new RegExp(
  String.raw`^(?:please )?(?:${HABIT}|don't|do not|no|only|(?!show)${VERB}|(?:i|we) (?:${HABIT}|only|want|like|need|prefer|use|don't))\b|\b(?:must|should)\b`,
);

const rule = (name: string, kind: Kind, cues: string, source: string, more: Partial<DistilRule> = {}): DistilRule => ({
  name,
  kind,
  role: 'user',
  cues: cues.split('|'),
  pattern: new RegExp(source),
  ...more,
});

/** The first rule that matches a sentence decides. */
export const DISTIL_RULES: DistilRule[] = [
  rule(
    'standing reminder',
    'preference',
    'remember to|forget to',
    String.raw`^(?<lead>(?:remember|don't forget) to )(?=.*\b(?:always|never|whenever|every time|each time|before (?:every|each|any|\w+ing))\b)`,
  ),
  rule(
    'request to remember',
    'context',
    'remember|memor|make a note',
    String.raw`^(?<lead>(?:(?:can|could|would) you (?:please )?|i (?:want|need) you to )?(?:remember|memori[sz]e|make a note|(?:save|add|commit) (?:this )?to (?:your )?memory)(?: this| the following)?(?: for (?:later|the future|next time))?(?: that |[:,] ))`,
    { explicit: true },
  ),
  rule(
    'request for every project',
    'preference',
    'remember for|remember this|remember across|remember in',
    String.raw`^(?<lead>remember(?: this)? )(?=(?:for|across|in) (?:all|every))`,
    {
      explicit: true,
    },
  ),
  rule(
    'bare remember',
    'context',
    'remember',
    String.raw`^(?<lead>remember )(?=(?:the|our|we|all|my|i) .*\b(?:is|are|use|prefer|\w+s)\b)`,
  ),
  rule(
    'note',
    'context',
    'in mind|forget|future reference|for later|the record',
    String.raw`^(?<lead>(?:(?:keep|bear) in mind|(?:don't|do not) forget)(?: that |[:,] )|(?:note )?for (?:future reference|later|the record)[:,] )(?!i(?:'m| am)\b)`,
  ),
  rule(
    'from now on',
    'preference',
    'now on|here on|henceforth|going forward',
    String.raw`^${FROM_NOW}\b(?!,? i(?:'ll| will))|^(?:don't |do not |we |${VERB} )[^:]*\b(?:${FROM_NOW}|going forward)\b`,
  ),
  rule(
    'in future',
    'preference',
    'forward|future|next time|as a rule',
    String.raw`^(?:(?:going|moving) forward|in (?:the )?future|next time|as a rule)(?:,| (?=please|${HABIT}|don't|${VERB} ))`,
  ),
  rule(
    'always or never',
    'preference',
    'always|never| ever ',
    String.raw`^(?:${HERE},? )?(?:we |you (?:should|must) )?${HABIT} ${VERB}\b`,
  ),
  rule(
    'convention',
    'preference',
    'convention|policy|house style|rule is|rule here',
    String.raw`^(?:our|the team's|the) (?:convention|policy|house style|rule)(?: here)? is\b`,
  ),
  rule(
    'taste',
    'preference',
    'prefer',
    String.raw`^i (?:always |generally |strongly )?prefer (?!the |this |that |it |your |option )`,
  ),
  rule(
    'habit to drop',
    'preference',
    'stop ',
    String.raw`^stop (?:adding|writing|putting|creating|committing|suggesting) `,
  ),
  rule(
    'correction',
    'preference',
    ', not |rather than|instead of| here|in this |in our ',
    String.raw`^(?:we (?:only )?${VERB}\b.*(?:, not |\b(?:rather than|instead of)\b)|we (?:don't |do not )?${VERB}\b.*\b${HERE}|(?:don't|do not) ${VERB}\b.*\b${IN_PROJECT}|(?!here)${HERE},? we )`,
  ),
  rule(
    'decision',
    'decision',
    'decided|agreed|settled|standardi|chose|switched|migrated|moved from',
    String.raw`^(?:(?:after|since|because) [^,.]{3,60},? )?(?:we|i|the team)(?:'ve| have| has)?(?: finally| all| just)? (?:decided (?:on|against|that|not to|to (?:${VERB}|go with|drop|move|switch|adopt|stay|stick|migrate|replace|split|support|standardi[sz]e|stop|ship|host))|agreed (?:on|that|to (?:${VERB}|drop|move|switch|adopt))|settled on|standardi[sz]ed on|chose .+ (?:over|for|because)|(?:switched|migrated|moved) from .+ to)\b`,
  ),
  rule(
    'choice',
    'decision',
    'go with|going with|stick|standardi|adopt',
    String.raw`^(?:let's|lets|we'll|we will|we're|we are) (?:go(?:ing)? with|stick(?:ing)? with|standardi[sz]e on|adopt) .+\b(?:for|because|instead of|over|rather than|since|as)\b`,
  ),
  rule(
    'labelled decision',
    'decision',
    'decision:|decided:|answer:',
    String.raw`^(?<lead>(?:final )?decision: |decided: |final answer: )`,
  ),
  rule(
    'root cause',
    'bug',
    ' cause',
    String.raw`^(?:(?:it )?turns out,? (?:that )?)?(?:the )?(?:root|underlying|real|actual) cause(?: of [^,.]{3,80}?)?(?: (?:is|was|turned out to be) (?!not|still|unknown|unclear|(?:that )?(?:i|you) (?:forgot|had|was|were|didn't)\b|my |a typo)|: )`,
    { role: undefined },
  ),
  rule(
    'explained fault',
    'bug',
    'caused by|ed because',
    String.raw`^the (?:[\w-]+ ){0,3}(?:bug|crash|leak|outage|failure|regression|deadlock|hang|timeout|error|test|slowdown)s? (?:(?:was|were) caused by|happened because|occurred because) (?!my |me |a typo)`,
    { role: undefined },
  ),
];
