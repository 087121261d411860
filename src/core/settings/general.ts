import { amount, choice, flag, sensitive, text } from './setting.js';

export const generalSettings = {
  enabled: flag(true, 'Whether anything is saved, and whether agents can recall. `tacit on` and `tacit off` set it.'),
  store: sensitive(
    text(
      'data',
      "Where a project's store lives: `data` (the data folder), `repo` (`.tacit` in the repository) or an absolute path. An existing store moves there.",
    ),
  ),
  keyCommand: sensitive(
    text('', 'A shell command that prints the key for new project stores, such as `pass show tacit`.'),
  ),
  maxResults: amount(3, [1, 100], 'How many memories an agent gets when it does not ask for a number.'),
  tokenBudget: amount(800, [100, 20_000], 'The most tokens in one reply to a model.'),
  logLevel: choice(
    ['info', 'debug', 'warn', 'error', 'off'],
    'How much goes into the log. It never holds memories, queries or keys.',
  ),
  notifications: flag(true, 'Whether the editor announces finished background work. Failures are always announced.'),
};
