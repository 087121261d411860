import { amount, flag, list } from './setting.js';

export const standingSettings = {
  autoCite: flag(true, 'Cite the files and symbols that a new memory names'),
  expiryDays: amount(
    28,
    [0, 36_500],
    "Days without use after which an agent's fact is no longer volunteered; 0 for never",
  ),
  trunkBranches: list(
    ['main', 'master', 'trunk', 'develop'],
    "Branches that work is merged into, besides the remote's default. Their memories hold everywhere",
  ),
};
