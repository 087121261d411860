import type { Check } from '../admin/findings.js';

export const teamStatus: Record<string, Check> = {};

export const teamChecks: Record<string, Check> = {};
