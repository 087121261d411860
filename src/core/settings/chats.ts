import { amount, choice, flag, list, text } from './setting.js';

export const chatsSettings = {
  captureChats: flag(true, 'Whether hooks keep what you and the assistant said.'),
  chatRetentionDays: amount(
    365,
    [0, 36_500],
    'For how many days after capture the turns of a conversation are kept; 0 for no limit. What was distilled from them stays.',
  ),
  chatIgnore: list(
    [],
    'Phrases or paths, with `*` for anything. An exchange that holds one, or touches such a file, is not captured.',
  ),
  distil: choice(
    ['save', 'confirm', 'off'],
    'What becomes of requests, decisions and root causes found in chats. With `confirm` they wait in `tacit review`, as those for user scope always do.',
  ),
  eagerness: choice(
    ['normal', 'low', 'high', 'off'],
    'How readily hooks volunteer memories for a prompt. `off` also stops those for files.',
  ),
  memoryInstructions: text(
    '',
    'Your own words on what to store, what to ignore and when to recall. Agents and the summarizer are given them.',
  ),
};
