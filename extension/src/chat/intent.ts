// What a message to the participant asks for.

type Intent = { type: 'remember'; text: string } | { type: 'rememberPrevious' | 'summarize' | 'resume' | 'ask' };

const POLITE = /^(?:(?:ok(?:ay)?|please|(?:can|could|would) you),?\s+){0,3}/i;
const PREVIOUS = /^(?:this|that|it)?(?:,? please)?[.!?]*$/i;
const SUMMARIZE =
  /^summari[sz]e (?:this|our|the) (?:conversation|chat|thread|discussion)(?: so far)?(?:,? please)?[.!?]*$/i;
const QUESTION_WORD = /^(?:who|what|when|where|why|how|which|whether|if)\b/i;
const ASKS_FOR_ANSWER = /^(?:explain|describe|tell|show|list|give|write|suggest|compare|summari[sz]e)\b/i;

function remembering(rest: string): Intent {
  if (PREVIOUS.test(rest)) return { type: 'rememberPrevious' };
  return { type: 'remember', text: rest.replace(/^(?:(?:this|that)?\s?[:,]|that\s)\s*(?=\S)/i, '') };
}

export function intentOf(prompt: string, command?: string): Intent {
  const message = prompt.trim();
  if (command === 'summarize' || command === 'resume') return { type: command };
  if (command === 'remember') return remembering(message);
  const request = message.replace(POLITE, '');
  if (SUMMARIZE.test(request)) return { type: 'summarize' };
  if (!/^remember(?:$|[\s:,])/i.test(request)) return { type: 'ask' };
  const rest = request.slice('remember'.length).trim();
  if (/^(?:can|could) you/i.test(message) && QUESTION_WORD.test(rest)) return { type: 'ask' };
  if (!rest.endsWith('?')) return remembering(rest);
  // "Remember why we chose it?" and "Remember the outage?" ask. "Can you remember that we use tabs?" tells.
  return request !== message && /^(?:this|that)\b/i.test(rest) ? remembering(rest.slice(0, -1)) : { type: 'ask' };
}

/** After a question, "remember this" means the answer. After a statement, it means the statement. */
export const isQuestion = (message: string): boolean =>
  message.trimEnd().endsWith('?') ||
  [QUESTION_WORD, ASKS_FOR_ANSWER].some((opening) => opening.test(message.trim().replace(POLITE, '')));
