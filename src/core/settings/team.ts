import { amount } from './setting.js';

export const teamSettings = {
  syncMinutes: amount(5, [0, 10_080], 'Minutes between background syncs with a team. 0 leaves it to `tacit sync`.'),
};
