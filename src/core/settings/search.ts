import { amount } from './setting.js';

export const searchSettings = {
  halfLifeDays: amount(
    90,
    [1, 36_500],
    'After this many days a memory has lost half of the small lead that being recent gives it.',
  ),
};
