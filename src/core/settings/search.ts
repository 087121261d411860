import { amount } from './setting.js';

export const searchSettings = {
  candidates: amount(
    20,
    [5, 400],
    'How many memories beyond those shown a recall reads and scores in full. More is slower.',
  ),
  halfLifeDays: amount(
    90,
    [1, 36_500],
    'After this many days a memory has lost half of the small lead that being recent gives it.',
  ),
};
