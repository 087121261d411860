import type { Commands } from '../command.js';

export const commands: Commands = {};
