/** Words that steer a conversation and say nothing about the project. */
const STEERING = new Set(
  `a about afternoon again ahead ah all alright also amazing an and any anything are at awesome back brb build bye can carry change changes
  check cheers commit continue cool correct could do does done else evening everything excellent fine fix for format go going good got great
  have hello hey hi hmm i is it it's its just k keep lgtm let's lets lint linter looks lot lovely makes me merge more morning much my next
  nice no nope now of oh ok okay on once one open perfect please pls pr proceed pull push re rebase redo request rerun retry revert right
  run sense ship so sorry sounds still stop suite sure ta test tests than thank thanks that that's the them then there these this those thx
  time to too try ty typecheck undo up very wait we well what will with work worked works would wow yeah yep yes you your`.split(
    /\s+/,
  ),
);

const ASKS_ABOUT_PAST =
  /\b(?:(?:what|why|how|when|where) (?:did|have|had) (?:we|i|you)\b|(?:did|didn't|have|haven't) we\b|do you (?:remember|recall)|remind me|last (?:time|week|month|session)|we (?:decided|agreed|discussed|settled|chose|talked about)|as (?:discussed|agreed)|why (?:do|don't|are) we\b|how do we\b|what(?:'s| is| was) (?:our|the) (?:rule|policy|convention|decision|plan|approach)|(?:earlier|previous) (?:chat|conversation|session|decision))/;

const plain = (text: string): string => text.toLowerCase().replaceAll('’', "'");

/** "Thanks", "run the tests" or a bare slash command: nothing that a memory could help with. */
export function isSmallTalk(text: string): boolean {
  if (/^\s*\/[\w:-]+\s*$/.test(text)) return true;
  // Letters by range, without punctuation and emoji: a Unicode class takes milliseconds to compile.
  for (const [word] of plain(text).matchAll(/[a-z\d'\u00c0-\u1fff\u3040-\ud7ff]+/g))
    if (!STEERING.has(word)) return false;
  return true;
}

export const asksAboutThePast = (prompt: string): boolean => ASKS_ABOUT_PAST.test(plain(prompt));
