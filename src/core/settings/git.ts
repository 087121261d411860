import { amount, choice, sensitive } from './setting.js';

export const gitSettings = {
  pullRequests: sensitive(
    choice(
      ['ci', 'gh', 'glab', 'off'],
      'Where capture gets pull request details: `ci` reads only the environment of GitHub Actions and GitLab CI; `gh` and `glab` also run that command, which uses the network.',
    ),
  ),
  packetBudget: amount(500, [100, 20_000], 'The most tokens in the context packet that starts a conversation.'),
};
